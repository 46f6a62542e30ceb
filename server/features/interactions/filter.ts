import { z } from 'zod';
import { ordinalSchema, shareSchema, timeSchema } from '../../core/fields.js';
import { LABELS, SOURCES } from '../../core/label.js';
import { VERDICTS } from '../../core/result.js';

/** Everything that interactions can be filtered by. */
export const filterSchema = z.object({
  q: z.string().max(500).optional().describe('Words that must all appear; quotes keep a phrase together'),
  label: z
    .enum([...LABELS, 'disputed', 'stale', 'other_problem', 'none'])
    .optional()
    .describe('The label in force'),
  verdict: z.enum(VERDICTS).optional(),
  detector: z.string().optional().describe('The version whose verdicts are shown; completion by default'),
  threshold: shareSchema.optional(),
  tool: z.string().optional(),
  release: z.string().optional(),
  tenant: z.string().optional(),
  without: z.enum(['release', 'tenant', 'claim_tool']).optional().describe('Only those that have none'),
  claim: z.enum(['any', 'unsupported', 'undecided']).optional().describe('The version finds such a claim'),
  claim_tool: z.string().optional().describe('The tool that a claim rests on'),
  from: timeSchema.optional().describe('Only interactions from this day or time on'),
  to: timeSchema.optional().describe('Only interactions before this day or time'),
  page: ordinalSchema.default(1),
});

const listedSchema = z.object({
  id: z.string(),
  revision: z.int().describe('The labelled revision when filtering by label, else the current one'),
  occurred_at: z.iso.datetime(),
  summary: z.string(),
  release: z.string().nullable(),
  tenant: z.string().nullable(),
  label: z.enum(LABELS).nullable(),
  label_source: z.enum(SOURCES).nullable(),
  disputed: z.boolean(),
  erased: z.boolean(),
  verdict: z.enum(VERDICTS).nullable(),
  score: z.number().nullable(),
});

export const listingSchema = z.object({
  detector: z.string(),
  total: z.int(),
  page: z.int(),
  pages: z.int(),
  interactions: z.array(listedSchema),
});

export type Filter = z.infer<typeof filterSchema>;
export type Listed = z.infer<typeof listedSchema>;
export type Listing = z.infer<typeof listingSchema>;
/** A page of the list. In a large project, the slow parts may be missing. */
export interface PartialListing extends Omit<Listing, 'total' | 'pages'> {
  total?: number;
  /** Whether another page follows. */
  more: boolean;
  /** The search has not reached the oldest interactions yet. */
  searching?: boolean;
  /** The parts that get slower as the project grows were left out. */
  partial: boolean;
}
export type Facets = Record<'tool' | 'release' | 'tenant', string[]>;
