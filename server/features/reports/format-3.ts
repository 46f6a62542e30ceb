// Report format 3: a comparison of two releases of an agent. Files that users hold have this shape, so never change or
// require a key here. Like format 2, it holds no words of any conversation.
import { z } from 'zod';
import { drawDesignSchema, sampleSchema, scoredSchema } from './format-2.js';

const both = <T extends z.ZodType>(one: T) => z.tuple([one, one]);
const count = z.int().min(0);
const reference = z.object({ interaction: z.string(), revision: z.int() });

const partSchema = z.object({
  release: z.string(),
  n: count,
  judged: count,
  with_claim: count,
  claims: count,
  undecided_claims: count,
  flags: z.array(z.object({ reason: z.string().nullable(), count })),
  rows: z.array(scoredSchema.extend({ intent: count })),
  frame: sampleSchema.shape.frame,
});

export const releaseReportSchema = z.object({
  format: z.literal(3),
  kind: z.literal('releases'),
  project: z.string(),
  number: z.int(),
  created_at: z.iso.datetime(),
  /** Of Saydo. */
  release: z.string().nullable(),
  method: z.int().min(1),
  conclusion: z.string(),
  /** What `measureReleases` gave for the rest. Verifying compares every value in it. */
  comparison: z.looseObject({
    basis: z.string(),
    conclusion: z.string(),
    a: z.looseObject({}),
    b: z.looseObject({}),
  }),
  examples: z.array(reference.extend({ release: z.string(), reason: z.string().nullable() })),
  guideline: z.object({ version: z.int(), prompt: z.string(), body: z.string() }),
  question: z.string(),
  detector: z.string(),
  draws: z.array(drawDesignSchema),
  intents: z.array(
    z.object({ of: reference.nullable(), counts: both(z.object({ n: count, flagged: count })) }),
  ),
  pairs: z
    .object({
      attribute: z.string(),
      tasks: z.array(
        z.object({ of: both(reference), runs: both(z.object({ n: count, failed: count, labelled: count })) }),
      ),
      unpaired: count,
    })
    .nullable(),
  releases: both(partSchema),
});

export type ReleaseReport = z.infer<typeof releaseReportSchema>;
