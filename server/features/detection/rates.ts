import { z } from 'zod';
import { groupBy } from '../../core/lists.js';
import { parseTime } from '../../core/time.js';

export const GROUPINGS = ['day', 'release', 'tool', 'tenant'] as const;
export type Grouping = (typeof GROUPINGS)[number];

/** The one group when rates are not broken down. */
export const ALL = 'all';

/** When interactions took place: from `from`, and before `to`. */
export interface Span {
  from?: Date;
  to?: Date;
}

export function spanOf({ from = '', to = '' }: { from?: string; to?: string }): Span {
  return { from: parseTime(from), to: parseTime(to) };
}

export interface Tally {
  claims: number;
  unsupported: number;
  undecided: number;
  /** The three above count claims. These count the interactions with a result, and without one. */
  judged: number;
  unjudged: number;
}

export interface GroupTally extends Tally {
  /** Null for claims without a release, tool or tenant. Days and hours are in UTC. */
  group: string | null;
}

export const rateSchema = z.object({
  group: z
    .string()
    .nullable()
    .describe('Null for claims without a release, tool or tenant. Days are in UTC.'),
  claims: z.int(),
  unsupported_rate: z.number().nullable().describe('Unsupported claims over claims'),
  evidence_coverage: z
    .number()
    .nullable()
    .describe('The share of claims that could be decided, times the share of interactions with a result'),
  unjudged: z.int().describe('Interactions without a result from the version'),
  covered: z
    .number()
    .optional()
    .describe('For a remote detector: the share of interactions that it has judged'),
});

export type Rate = z.infer<typeof rateSchema>;

export function ratesOf({ claims, unsupported, undecided, judged, unjudged }: Tally): Omit<Rate, 'group'> {
  const withResult = unjudged ? judged / (judged + unjudged) : 1;
  return {
    claims,
    unsupported_rate: claims ? unsupported / claims : null,
    evidence_coverage: claims ? ((claims - undecided) / claims) * withResult : null,
    unjudged,
  };
}

export function sumOf(tallies: readonly Tally[]): Tally {
  const total = (key: keyof Tally) => tallies.reduce((sum, tally) => sum + tally[key], 0);
  return {
    claims: total('claims'),
    unsupported: total('unsupported'),
    undecided: total('undecided'),
    judged: total('judged'),
    unjudged: total('unjudged'),
  };
}

/**
 * Adds up the parts of each group. Groups are sorted by name, with the null group last.
 * One that is known to have no claim is left out.
 */
export function byGroup(parts: readonly GroupTally[]): GroupTally[] {
  return [...groupBy(parts, ({ group }) => group)]
    .sort(([a], [b]) => (b === null || (a !== null && a < b) ? -1 : 1))
    .map(([group, tallies]) => ({ group, ...sumOf(tallies) }))
    .filter(({ claims, unjudged }) => claims || unjudged);
}
