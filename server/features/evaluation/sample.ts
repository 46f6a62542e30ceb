// Everything that figures are computed from. It is plain JSON, so that a report can hold it.
import { z } from 'zod';
import { LABELS, SOURCES } from '../../core/label.js';
import { VERDICTS } from '../../core/result.js';

/** One for each version measured; null where it has none. `reason` is that of a flag's first finding. */
const resultsSchema = z.array(
  z.object({ verdict: z.enum(VERDICTS), score: z.number(), reason: z.string().optional() }).nullable(),
);

/** One for each draw; null outside its frame. */
const strataSchema = z.array(z.string().nullable());

/** A labelled interaction with what each evaluated version said about the revision that was labelled. */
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
  /** When the interaction was first labelled. */
  first_labelled_at: z.string().optional(),
  /** Present while the label waits for a blind second one: the label in force without it, or null if there is none. */
  blind: z
    .object({ label: z.enum(LABELS), reason: z.string().nullable(), results: resultsSchema })
    .nullable()
    .optional(),
  /** Present if a draw counts its label. `counted_in` has the indexes of those draws. */
  drawn: z.object({ strata: strataSchema, counted_in: z.array(z.int()) }).optional(),
});

export const drawDesignSchema = z.object({
  queue: z.string(),
  strategy: z.string(),
  detectors: z.array(z.string()).describe('The versions whose verdicts made the strata'),
  seed: z.number(),
  created_at: z.string(),
  closed: z.boolean(),
  strata: z.array(
    z.object({
      name: z.string(),
      size: z.int(),
      drawn: z.int(),
      counted: z.int().describe('Labelled, with no gap before them in the order drawn'),
      held_back: z.int().describe('Labelled, but behind an item that is not'),
      excluded: z.int(),
      erased: z.int(),
    }),
  ),
});

export const sampleSchema = z.object({
  question: z.string(),
  /** `created_at` is when the rule was first written. It is null for a built-in, which has seen no label. */
  versions: z.array(z.object({ detector: z.string(), created_at: z.string().nullable() })),
  rows: z.array(scoredSchema),
  draws: z.array(drawDesignSchema),
  /** The framed interactions without a counted label, grouped. Scores are rounded down to a threshold. */
  frame: z.array(z.object({ strata: strataSchema, results: resultsSchema, count: z.int() })),
  /** Interactions in no draw's frame. */
  unframed: z.int(),
  /** Results that the frames still lack. While there are any, `draws` and `frame` are empty. */
  unjudged: z.int(),
  /** For two versions: the interactions that only one of them flags. */
  disagreements: z.object({ total: z.int(), unlabelled: z.int() }).nullable(),
});

export type Scored = z.infer<typeof scoredSchema>;
export type Results = z.infer<typeof resultsSchema>;
export type DrawDesign = z.infer<typeof drawDesignSchema>;
export type Sample = z.infer<typeof sampleSchema>;

/** A sample of labels alone, which has no population. */
export function labelledSample(question: string, versions: Sample['versions'], rows: Scored[]): Sample {
  return { question, versions, rows, draws: [], frame: [], unframed: 0, unjudged: 0, disagreements: null };
}

/** A count summed over a draw's strata. `open` items are drawn and still need a label. */
export function drawTotal(
  { strata }: DrawDesign,
  key: Exclude<keyof DrawDesign['strata'][number], 'name'> | 'open',
): number {
  return strata.reduce(
    (sum, one) =>
      sum + (key === 'open' ? one.drawn - one.counted - one.held_back - one.excluded - one.erased : one[key]),
    0,
  );
}
