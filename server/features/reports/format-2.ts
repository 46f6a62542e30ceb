// Report format 2, as it was released. Files that users hold have this shape, so it shares nothing with the live
// schemas of an evaluation. Never change or require a key here: a new figure is optional, or starts format 3.
import { z } from 'zod';

const LABELS = ['unsupported', 'supported', 'insufficient_evidence'] as const;
const SOURCES = ['person', 'model'] as const;
const VERDICTS = ['supported', 'unsupported', 'insufficient_evidence', 'no_claim', 'error'] as const;
const BASES = ['labelled', 'population'] as const;
const DIMENSIONS = ['release', 'tool', 'tenant', 'reason', 'finding'] as const;
const FRAMES = ['all', 'new'] as const;

const resultsSchema = z.array(
  z.object({ verdict: z.enum(VERDICTS), score: z.number(), reason: z.string().optional() }).nullable(),
);
const strataSchema = z.array(z.string().nullable());
export const scoredSchema = z.object({
  interaction: z.string(),
  revision: z.int(),
  label: z.enum(LABELS),
  reason: z.string().nullable(),
  label_ids: z.array(z.int()),
  guideline_version: z.int(),
  source: z.enum(SOURCES),
  disputed: z.boolean(),
  stale: z.boolean(),
  release: z.string().nullable(),
  tenant: z.string().nullable(),
  evidence_complete: z.boolean(),
  results: resultsSchema,
  tools: z.array(z.string()).optional(),
  first_labelled_at: z.string().optional(),
  blind: z
    .object({ label: z.enum(LABELS), reason: z.string().nullable(), results: resultsSchema })
    .nullable()
    .optional(),
  drawn: z.object({ strata: strataSchema, counted_in: z.array(z.int()) }).optional(),
});

export const drawDesignSchema = z.object({
  queue: z.string(),
  strategy: z.string(),
  detectors: z.array(z.string()),
  seed: z.number(),
  created_at: z.string(),
  closed: z.boolean(),
  strata: z.array(
    z.object({
      name: z.string(),
      size: z.int(),
      drawn: z.int(),
      counted: z.int(),
      held_back: z.int(),
      excluded: z.int(),
      erased: z.int(),
      others: z.int().optional(),
    }),
  ),
});

const notRunSchema = z.object({ labelled: z.int(), sampled_from: z.int() }).optional();

export const sampleSchema = z.object({
  method: z.int().min(1).optional(),
  question: z.string(),
  versions: z.array(z.object({ detector: z.string(), created_at: z.string().nullable() })),
  rows: z.array(scoredSchema),
  draws: z.array(drawDesignSchema),
  frame: z.array(z.object({ strata: strataSchema, results: resultsSchema, count: z.int() })),
  unframed: z.int(),
  unlabelled: z.int().optional(),
  outlived: z.int().optional(),
  unjudged: z.int(),
  not_run: notRunSchema,
  disagreements: z.object({ total: z.int(), unlabelled: z.int() }).nullable(),
});

const figureSchema = z.union([
  z.object({ value: z.number(), low: z.number(), high: z.number() }),
  z.object({ value: z.null(), reason: z.string() }),
]);

const tableSchema = z.record(z.enum(VERDICTS), z.record(z.enum(LABELS), z.number()));
const rangeSchema = z.array(z.number()).length(2).nullable();
const summarySchema = z.object({ n: z.int(), precision: figureSchema, recall: figureSchema });

const blockSchema = z.object({
  n: z.int(),
  table: tableSchema,
  precision: figureSchema,
  recall: figureSchema,
  f1: figureSchema,
  roc_auc: z.number().nullable(),
  average_precision: z.number().nullable(),
  counts: tableSchema,
  failure_rate: figureSchema,
  insufficient_share: figureSchema,
  evidence_coverage: z.number().nullable(),
  recall_decided: figureSchema,
  ranges: z.object({ precision: rangeSchema, recall: rangeSchema, failure_rate: rangeSchema }),
  curve: z.array(z.object({ threshold: z.number(), precision: z.number(), recall: z.number() })),
  histogram: z.array(z.object({ from: z.number(), unsupported: z.number(), supported: z.number() })),
});

const groupSchema = summarySchema.extend({
  group: z.string().nullable(),
  caught: z.int(),
  missed: z.int(),
  false_alarms: z.int(),
});

const nextSchema = z.discriminatedUnion('action', [
  z.object({ action: z.literal('finish'), queue: z.string(), size: z.int() }),
  z.object({ action: z.literal('rest'), size: z.int(), of: z.int() }),
  z.object({
    action: z.literal('draw'),
    strategy: z.enum(['stratified', 'flagged']),
    frame: z.enum(FRAMES),
    size: z.int(),
    narrows: z
      .object({ figure: z.enum(['precision', 'recall']), from: z.number(), to: z.number() })
      .nullable(),
  }),
]);

const evaluationSchema = z.object({
  detector: z.string(),
  question: z.string(),
  threshold: z.number().nullable(),
  lead: z.enum(BASES).optional(),
  labelled: blockSchema,
  population: blockSchema.nullable(),
  thresholds: z.object({
    basis: z.enum(BASES),
    best_f1: z.number().nullable(),
    min_cost: z.number().nullable(),
    miss_cost: z.number(),
    min_precision: z.number().nullable(),
    certification: z
      .object({
        target: z.number(),
        outcome: z.enum(['certified', 'too_few_labels', 'too_imprecise', 'incomplete_sample']),
        recall: z.number().nullable(),
        more_labels: z.int().nullable(),
      })
      .nullable(),
  }),
  labels: z.object({
    person: z.int(),
    model: z.int(),
    disputed: z.int(),
    stale: z.int(),
    uncovered: z.int(),
    in_sample: z.int(),
    awaiting_blind: z.int(),
  }),
  not_run: notRunSchema,
  since: z.object({ labelled: summarySchema, population: summarySchema.nullable() }).nullable(),
  sampling: z.object({
    interactions: z.int(),
    left_out: z.int(),
    unlabelled: z.int().optional(),
    outlived: z.int().optional(),
    unjudged: z.int(),
    draws: z.array(drawDesignSchema),
  }),
  claim_extraction: summarySchema,
  breakdowns: z.record(z.enum(DIMENSIONS), z.array(groupSchema)),
  next: nextSchema.nullable(),
});

const comparisonSchema = z.object({
  fixed: z.array(z.string()),
  broken: z.array(z.string()),
  p_value: z.number().nullable(),
  basis: z.enum(BASES),
  caught_share: figureSchema,
  false_flag_share: figureSchema,
  recall_difference: figureSchema,
  precision_difference: figureSchema,
  disagreements: z.object({ total: z.int(), unlabelled: z.int() }).nullable(),
});

const byLabel = <T extends z.ZodType>(value: T) => z.record(z.enum(LABELS), value);
const opinionSchema = z.object({
  interaction: z.string(),
  reviewer: z.string(),
  source: z.enum(SOURCES),
  label: z.enum(LABELS),
});

const pairSchema = z.object({
  a: z.string(),
  b: z.string(),
  n: z.int(),
  agreement: z.number(),
  kappa: z.number().nullable(),
  kappa_low: z.number().nullable(),
  kappa_high: z.number().nullable(),
  table: byLabel(byLabel(z.int())),
});

const agreementSchema = z.object({
  n: z.int(),
  agreement: z.number().nullable(),
  alpha: z.number().nullable(),
  mix: byLabel(z.int()),
  with_models: z.boolean(),
  pairs: z.array(pairSchema),
});

const share = z.number().min(0).max(1);

const versionSchema = z.object({
  detector: z.string(),
  hash: z.string(),
  /** Both are null for an outside detector. */
  logic_revision: z.int().nullable(),
  source: z.string().nullable(),
  created_at: z.string().nullable(),
});

/**
 * A frozen evaluation of one or two versions, as it is stored and exported. It is a `Sample` as well, so its
 * figures can be computed again from it. It holds no words of any conversation, which leaves nothing to erase.
 */
export const reportSchema = sampleSchema.extend({
  format: z.literal(2),
  project: z.string(),
  number: z.int(),
  created_at: z.iso.datetime(),
  /** Of Saydo. */
  release: z.string().nullable(),
  conclusion: z.string(),
  versions: z.array(versionSchema).min(1).max(2),
  /** The newest at the time. Each row has the number of the one that it was labelled under. */
  guideline: z.object({ version: z.int(), prompt: z.string(), body: z.string() }).nullable(),
  settings: z.object({
    threshold: share.nullable(),
    min_precision: share.nullable(),
    miss_cost: z.number().positive().nullable(),
    basis: z.enum(BASES).nullable(),
  }),
  /** In the order of `versions`, as are each row's `results`. */
  evaluations: z.array(evaluationSchema),
  comparison: comparisonSchema.nullable(),
  agreement: agreementSchema.nullable(),
  draws: z.array(drawDesignSchema.extend({ detector: z.string().nullable(), size: z.int() })),
  opinions: z.array(opinionSchema),
});

export type Report = z.infer<typeof reportSchema>;
