// What a comparison of two releases says. The words in it are looked up when it is read.
import { z } from 'zod';

const estimate = z.object({ value: z.number(), low: z.number(), high: z.number() });
const reference = z.object({ interaction: z.string(), revision: z.int() });
const sides = <T extends z.ZodType>(one: T) => ({ a: one, b: one });

const releaseSchema = z.object({
  release: z.string(),
  n: z.int().describe('Its interactions'),
  flagged: z.int(),
  unjudged: z.int().describe('Interactions without a result, or with an error'),
  flagged_rate: z.number().nullable().describe('Of the judged interactions. Null if over 5% are not judged.'),
  failed_share: estimate
    .nullable()
    .describe('The share of all its interactions that labels find unsupported'),
  insufficient_share: z.number().nullable().describe('The share that labels find to lack evidence'),
  evidence_coverage: z.number().nullable(),
  claim_share: z.number().nullable().describe('The share of the judged interactions that have a claim'),
  labels: z.object({ counted: z.int(), failed: z.int(), by_models: z.int(), samples: z.int() }),
  left_out: z.int().describe('Interactions that no counted draw could pick'),
});

const option = z.object({
  size: z.int(),
  detects: z.number().describe('The difference that it would show four times in five'),
});

const nextSchema = z.discriminatedUnion('action', [
  option.extend({ action: z.literal('finish'), queue: z.string() }),
  option.extend({ action: z.literal('draw'), options: z.array(option) }),
]);

const part = z.object({ count: z.int(), share: z.number() });
const runs = reference.extend({ n: z.int(), failed: z.int() });
const task = z.object({
  task: z.string().nullable().optional().describe('Null if it is erased'),
  labelled: z.boolean().describe('Every outcome is a label, and none a verdict'),
  ...sides(runs),
});

export const releaseComparisonSchema = z.object({
  basis: z.enum(['labels', 'flags']),
  conclusion: z.enum(['a_better', 'b_better', 'unclear']),
  detector: z.string(),
  ...sides(releaseSchema),
  difference: estimate.nullable().describe('B minus A. Null without labels, if a flagged rate is null.'),
  lost_evidence: z.boolean().describe('A release would win, but not if its missing evidence hides failures'),
  next: nextSchema.nullable(),
  open_labels: z.int().describe('Items of the open queue for these releases that have no label yet'),
  kinds: z
    .array(z.object({ reason: z.string().nullable(), change: z.number(), ...sides(part) }))
    .describe('The kinds of failure, from the one that grew most. Counts are of labels, or of flags.'),
  intents: z.object({
    differ: z.boolean(),
    groups: z.array(
      z.object({
        intent: z.string().nullable().optional().describe('Null for the rest, and if it is erased'),
        of: reference.nullable().describe('An interaction that has it'),
        ...sides(part),
      }),
    ),
    common_mix: z
      .object({ ...sides(estimate), difference: estimate, covers: z.number() })
      .nullable()
      .describe('The rates if both had the average mix of the intents that they share'),
  }),
  pairs: z
    .object({
      attribute: z.string(),
      better: z.array(task),
      worse: z.array(task),
      same: z.int(),
      undecided: z.int().describe('Tasks without an outcome in one release'),
      unpaired: z.int().describe('Tasks that only one release ran'),
    })
    .nullable(),
});

export const exampleSchema = reference.extend({
  release: z.string(),
  reason: z.string().nullable(),
  quote: z.string().nullable().optional().describe('Null if it is erased'),
  finding: z.string().optional(),
});

export const releaseVerdictSchema = releaseComparisonSchema.extend({
  summary: z.string(),
  examples: z.array(exampleSchema),
});

export type ReleaseComparison = z.infer<typeof releaseComparisonSchema>;
export type ReleaseFigures = ReleaseComparison['a'];
export type ReleaseExample = z.infer<typeof exampleSchema>;
export type ReleaseVerdict = z.infer<typeof releaseVerdictSchema>;
