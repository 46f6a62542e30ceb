import { z } from 'zod';
import { numberFromText } from '../../core/fields.js';
import { LABELS } from '../../core/label.js';
import { VERDICTS } from '../../core/result.js';
import { FRAMES } from './draw.js';
import { drawDesignSchema, notRunSchema } from './sample.js';

export const BASES = ['labelled', 'population'] as const;
export const DIMENSIONS = ['release', 'tool', 'tenant', 'reason', 'finding'] as const;
export const DEFAULT_MISS_COST = 5;

export const missCostSchema = numberFromText(z.number().positive()).describe(
  'What a miss costs, in false alarms',
);

const figureSchema = z
  .union([
    z.object({ value: z.number(), low: z.number(), high: z.number() }),
    z.object({ value: z.null(), reason: z.string() }),
  ])
  .describe('A ratio with its 95% interval, or why it is undefined');

const tableSchema = z.record(z.enum(VERDICTS), z.record(z.enum(LABELS), z.number()));
const rangeSchema = z.array(z.number()).length(2).nullable();
const summarySchema = z.object({ n: z.int(), precision: figureSchema, recall: figureSchema });

const blockSchema = z.object({
  n: z.int().describe('How many labels count'),
  table: tableSchema.describe('table[verdict][label]; weighted totals in population'),
  precision: figureSchema,
  recall: figureSchema,
  f1: figureSchema,
  roc_auc: z.number().nullable(),
  average_precision: z.number().nullable(),
  counts: tableSchema.describe('The table as numbers of labels'),
  failure_rate: figureSchema.describe('Among the interactions in which the version finds a claim'),
  insufficient_share: figureSchema.describe('The share of the same that is labelled insufficient evidence'),
  evidence_coverage: z.number().nullable().describe('The share of the same that the version decides'),
  recall_decided: figureSchema.describe('Recall without abstentions; read it beside evidence_coverage'),
  ranges: z
    .object({ precision: rangeSchema, recall: rangeSchema, failure_rate: rangeSchema })
    .describe('How far the labels of insufficient evidence could move each figure'),
  curve: z
    .array(z.object({ threshold: z.number(), precision: z.number(), recall: z.number() }))
    .describe('One point per distinct score. Failures on which the detector abstained count as missed.'),
  histogram: z
    .array(z.object({ from: z.number(), unsupported: z.number(), supported: z.number() }))
    .describe('Scores by label, without abstentions, in steps of 0.05 or less if they lie close together'),
});

const groupSchema = summarySchema.extend({
  group: z.string().nullable(),
  caught: z.int(),
  missed: z.int(),
  false_alarms: z.int(),
});

const nextSchema = z.discriminatedUnion('action', [
  z.object({ action: z.literal('finish'), queue: z.string(), size: z.int() }),
  z.object({ action: z.literal('rest'), size: z.int(), of: z.int() }).describe('Label all that is left'),
  z.object({
    action: z.literal('draw'),
    strategy: z.enum(['stratified', 'flagged']),
    frame: z.enum(FRAMES),
    size: z.int(),
    narrows: z
      .object({ figure: z.enum(['precision', 'recall']), from: z.number(), to: z.number() })
      .nullable()
      .describe("The interval's width now, and as expected afterwards"),
  }),
]);

export const evaluationSchema = z.object({
  detector: z.string(),
  question: z.string(),
  threshold: z.number().nullable().describe("Null when the version's own verdicts are used"),
  lead: z.enum(BASES).optional().describe('The figures that pages, reports and printed text put first'),
  labelled: blockSchema.describe('Every label in force, each counted once'),
  population: blockSchema.nullable().describe('Estimates for all traffic. Null until a drawn label counts.'),
  thresholds: z.object({
    basis: z.enum(BASES),
    best_f1: z
      .number()
      .nullable()
      .describe('The score that, as a threshold, has the highest F1 on these labels'),
    min_cost: z.number().nullable().describe('The threshold at which misses and false alarms cost least'),
    miss_cost: z.number().describe('What a miss costs, in false alarms'),
    min_precision: z
      .number()
      .nullable()
      .describe('The lowest threshold certified for the precision asked for'),
    certification: z
      .object({
        target: z.number(),
        outcome: z.enum(['certified', 'too_few_labels', 'too_imprecise', 'incomplete_sample']),
        recall: z.number().nullable().describe('At the certified threshold'),
        more_labels: z.int().nullable().describe('Roughly how many more labelled flags it would take'),
      })
      .nullable(),
  }),
  labels: z.object({
    person: z.int(),
    model: z.int(),
    disputed: z.int().describe('Reviewers disagree; counted as insufficient evidence'),
    stale: z.int().describe('The evidence changed after the label was given'),
    uncovered: z.int().describe('The version has no result; counted under the verdict error'),
    in_sample: z.int().describe('Labelled before the version was written'),
    awaiting_blind: z.int().describe('Given with the verdict in view, and without a blind second label'),
  }),
  not_run: notRunSchema
    .optional()
    .describe('What a remote version has no result for. In a comparison, either version.'),
  since: z
    .object({ labelled: summarySchema, population: summarySchema.nullable() })
    .nullable()
    .describe('From the labels and the draws made after the version. Null when no label is in-sample.'),
  sampling: z.object({
    interactions: z.int().describe('How many the population covers'),
    left_out: z.int().describe('How many it does not cover: newer ones, or those of a draw hardly begun'),
    unlabelled: z.int().optional().describe('How many in the project have no label, or a stale one'),
    outlived: z.int().optional().describe('How many a label has kept from expiry. New draws leave them out.'),
    unjudged: z.int().describe('Results still to compute before there can be a population'),
    draws: z.array(drawDesignSchema),
  }),
  claim_extraction: summarySchema.describe(
    'Finding a claim at all: the no_claim verdict against the no_claim reason',
  ),
  breakdowns: z
    .record(z.enum(DIMENSIONS), z.array(groupSchema))
    .describe(
      "The largest groups, in the population if that gives a recall. reason is the label's, finding the detector's.",
    ),
  next: nextSchema.nullable().describe('What to label next'),
});

export const comparisonSchema = z.object({
  a: evaluationSchema,
  b: evaluationSchema,
  fixed: z.array(z.string()),
  broken: z.array(z.string()),
  p_value: z
    .number()
    .nullable()
    .describe('Exact McNemar test on the counts of fixed and broken. Null when labels have unequal weights.'),
  basis: z.enum(BASES).describe('What the shares and differences rest on'),
  caught_share: figureSchema.describe("B's share of the failures that only one version flags"),
  false_flag_share: figureSchema.describe("B's share of the false flags that only one version raises"),
  recall_difference: figureSchema.describe('B minus A'),
  precision_difference: figureSchema.describe('B minus A'),
  disagreements: z
    .object({ total: z.int(), unlabelled: z.int() })
    .nullable()
    .describe('The interactions that only one version flags'),
});

export type Basis = (typeof BASES)[number];
export type Dimension = (typeof DIMENSIONS)[number];
export type Figure = z.infer<typeof figureSchema>;
export type Summary = z.infer<typeof summarySchema>;
export type Block = z.infer<typeof blockSchema>;
export type Group = z.infer<typeof groupSchema>;
export type Next = z.infer<typeof nextSchema>;
export type Evaluation = z.infer<typeof evaluationSchema>;
export type Comparison = z.infer<typeof comparisonSchema>;

type Estimated = Pick<Evaluation, 'lead' | 'population'>;

/**
 * The population, unless the labelled set was asked for. It must give at least one of the two main figures, and a
 * draw of disagreements gives neither.
 */
export function estimateOf({ lead, population }: Estimated): Block | null {
  if (lead === 'labelled') return null;
  return population && (population.precision.value ?? population.recall.value) !== null ? population : null;
}

/** Whether every interaction is labelled, and nothing is estimated. */
export function isExact({ population, sampling }: Evaluation): boolean {
  const counted = !population || (population.n === sampling.interactions && sampling.left_out === 0);
  return sampling.unlabelled === 0 && !sampling.outlived && counted;
}

/** The figures to show first: the estimate if there is one, else those of the labelled set. */
export function headlineOf(evaluation: Evaluation): Block {
  return estimateOf(evaluation) ?? evaluation.labelled;
}

/** The basis for versions shown side by side. They share one, so that their figures are comparable. */
export function basisOf(evaluations: Estimated[]): Basis {
  return evaluations.every(estimateOf) ? 'population' : 'labelled';
}

/** The basis for curves, breakdowns and claim extraction. To estimate these, unflagged traffic must be sampled too. */
export function detailBasisOf(evaluations: Estimated[]): Basis {
  const known = evaluations.map(estimateOf).every((estimate) => estimate && estimate.recall.value !== null);
  return known ? 'population' : 'labelled';
}

export function blockOn(evaluation: Evaluation, basis: Basis): Block {
  return evaluation[basis] ?? evaluation.labelled;
}
