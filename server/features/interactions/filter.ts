import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { ordinalSchema, shareSchema, timeSchema } from '../../core/fields.js';
import { LABELS, SOURCES } from '../../core/label.js';
import { VERDICTS } from '../../core/result.js';

/** Everything that interactions can be filtered by. */
const narrowingSchema = z.object({
  q: z
    .string()
    .trim()
    .max(500)
    .optional()
    .describe('Words that must all appear; quotes keep a phrase together'),
  label: z
    .enum([...LABELS, 'disputed', 'stale', 'other_problem', 'any', 'none'])
    .optional()
    .describe('The label in force'),
  verdict: z.enum(VERDICTS).optional().describe("The detector's verdict"),
  detector: z
    .string()
    .optional()
    .describe('The version whose verdicts count; by default the live one of completion'),
  threshold: shareSchema.optional().describe("The lowest score that flags, in place of the version's own"),
  tool: z.string().optional().describe('Only those that call this tool'),
  release: z.string().optional().describe('Only those of this release'),
  tenant: z.string().optional().describe('Only those of this tenant'),
  without: z.enum(['release', 'tenant', 'claim_tool']).optional().describe('Only those that have none'),
  claim: z.enum(['any', 'unsupported', 'undecided']).optional().describe('The version finds such a claim'),
  claim_tool: z.string().optional().describe('The tool that a claim rests on'),
  from: timeSchema.optional().describe('Only interactions from this day or time on'),
  to: timeSchema.optional().describe('Only interactions before this day or time'),
});

export const filterSchema = narrowingSchema.extend({ page: ordinalSchema.default(1) });

/** The filter as programs give it, with two synonyms. A misspelt name is refused, or it would select everything. */
export const givenFilterSchema = z.strictObject({
  search: narrowingSchema.shape.q,
  labelled: z
    .union([z.boolean(), z.stringbool()], 'expected true or false')
    .optional()
    .describe('Only those with a label in force'),
  ...narrowingSchema.shape,
  q: narrowingSchema.shape.q.describe('The same as search'),
});

export type Narrowing = z.infer<typeof narrowingSchema>;
export type GivenFilter = z.infer<typeof givenFilterSchema>;

/** Replaces the synonyms. */
export function toNarrowing({ search, labelled, q, label, ...others }: GivenFilter): Narrowing {
  if (label && labelled === (label === 'none'))
    throw new InputError(`Nothing can have both labelled ${labelled} and label ${label}.`);
  return {
    ...others,
    q: [q, search].join(' ').trim() || undefined,
    label: label ?? (labelled === undefined ? undefined : labelled ? 'any' : 'none'),
  };
}

/** A form sends its empty fields too. From a script, an empty filter is a mistake that would select everything. */
export function refuseEmptyFilters(given: object): void {
  for (const [name, value] of Object.entries(given)) {
    if (name in givenFilterSchema.shape && typeof value === 'string' && !value.trim())
      throw new InputError(`${name}: is empty. Give a value, or leave the filter out.`);
  }
}

/** Whether it leaves out any interaction. */
export function narrows({ detector: _detector, threshold: _threshold, ...conditions }: Narrowing): boolean {
  return Object.values(conditions).some((value) => value !== undefined);
}

/** Whether it selects by what the detector said. */
export function isByResult({ verdict, claim, claim_tool, without }: Narrowing): boolean {
  return Boolean(verdict ?? claim ?? claim_tool) || without === 'claim_tool';
}

/** With a label in the filter, rows show the labelled revision, so that they match an evaluation's table. */
export function isByLabel({ label }: Narrowing): boolean {
  return label !== undefined && label !== 'none';
}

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
  stale: z.boolean().describe('The evidence changed after the label was given'),
  erased: z.boolean(),
  arriving: z.boolean().describe('A tool call’s span may still come, so a flag is not shown yet'),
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

export const FACETS = ['tool', 'release', 'tenant'] as const;
export type Facet = (typeof FACETS)[number];
/** With more values than a menu should hold, a facet is typed, and these are only the nearest ones. */
export type Facets = Record<Facet, { values: string[]; complete: boolean }>;
