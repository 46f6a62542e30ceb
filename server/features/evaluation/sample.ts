// Everything that figures are computed from. It is plain JSON, so that a report can hold it.
import { z } from 'zod';
import type { LabelValue, Source } from '../../core/label.js';
import type { Verdict } from '../../core/result.js';

/** One for each version measured; null where it has none. `reason` is that of a flag's first finding. */
export type Results = ({ verdict: Verdict; score: number; reason?: string } | null)[];

/** One for each draw; null outside its frame. */
type Strata = (string | null)[];

/** A labelled interaction with what each evaluated version said about the revision that was labelled. */
export interface Scored {
  interaction: string;
  revision: number;
  label: LabelValue;
  reason: string | null;
  label_ids: number[];
  guideline_version: number;
  source: Source;
  disputed: boolean;
  stale: boolean;
  release: string | null;
  tenant: string | null;
  evidence_complete: boolean;
  results: Results;
  tools?: string[];
  /** When the interaction was first labelled. */
  first_labelled_at?: string;
  /** Present while the label waits for a blind second one: the label in force without it, or null if there is none. */
  blind?: { label: LabelValue; reason: string | null; results: Results } | null;
  /** Present if its label is usable and within the estimate's reach. `counted_in` has the draws that count it. */
  drawn?: { strata: Strata; counted_in: number[] };
}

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
      others: z
        .int()
        .optional()
        .describe('Further labels that count, because the stratum is labelled in full'),
    }),
  ),
});

/**
 * Raise this when a release computes other figures from the same sample, and keep the earlier way for samples with
 * an earlier number, so that their reports still verify.
 */
export const CURRENT_METHOD = 2;

/** Release 0.1.0 used method 1, and did not record it. */
export const methodOf = ({ method = 1 }: Pick<Sample, 'method'>): number => method;

export const notRunSchema = z.object({
  labelled: z
    .int()
    .describe(
      'Labelled interactions, which are left out of every figure. While there are any, there is no population.',
    ),
  sampled_from: z
    .int()
    .describe('Interactions that the draws were taken from. The intervals allow for any verdict on them.'),
});

export interface Sample {
  /** How its figures are computed. Read it with `methodOf`. */
  method?: number;
  question: string;
  /** `created_at` is when the rule was first written. It is null for a built-in, which has seen no label. */
  versions: { detector: string; created_at: string | null }[];
  rows: Scored[];
  draws: DrawDesign[];
  /** The framed interactions that have no row with `drawn`, grouped. Scores are rounded down to a threshold. */
  frame: { strata: Strata; results: Results; count: number }[];
  /** Interactions in no draw's frame, and without such a row. */
  unframed: number;
  /** Interactions that can be labelled, and have no label or a stale one. */
  unlabelled?: number;
  /** Interactions that a label has kept from expiry. They count in neither of the two above. Absent if none. */
  outlived?: number;
  /** Results that the frames still lack. While there are any, `draws` and `frame` are empty. */
  unjudged: number;
  /** What a remote version has no result for. Absent if nothing. */
  not_run?: z.infer<typeof notRunSchema>;
  /** For two versions: the interactions that only one of them flags. */
  disagreements: { total: number; unlabelled: number } | null;
}

export type DrawDesign = z.infer<typeof drawDesignSchema>;

/** A sample of labels alone, which has no population. */
export function labelledSample(question: string, versions: Sample['versions'], rows: Scored[]): Sample {
  const undrawn = { draws: [], frame: [], unframed: 0, unjudged: 0, disagreements: null };
  return { method: CURRENT_METHOD, question, versions, rows, ...undrawn };
}

type Stratum = DrawDesign['strata'][number];

/** How many of a stratum's labels count. */
export const labelsCounted = ({ counted, others = 0 }: Stratum): number => counted + others;

/** A count summed over a draw's strata. `open` items are drawn and still need a label. */
export function drawTotal({ strata }: DrawDesign, key: Exclude<keyof Stratum, 'name'> | 'open'): number {
  const part = (one: Stratum) => {
    if (key === 'open') return one.drawn - one.counted - one.held_back - one.excluded - one.erased;
    // A stratum that is labelled in full holds nothing back.
    return key === 'held_back' && one.others ? 0 : (one[key] ?? 0);
  };
  return strata.reduce((sum, one) => sum + part(one), 0);
}
