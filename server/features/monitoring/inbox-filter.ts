import { z } from 'zod';
import { ordinalSchema } from '../../core/fields.js';

export const GROUPS_PER_PAGE = 50;
export const FINDINGS_PER_PAGE = 20;

/** A confirmed finding is still open, because somebody still has to resolve it. */
export const FINDING_STATES = ['open', 'confirmed', 'resolved', 'dismissed'] as const;
export type FindingState = (typeof FINDING_STATES)[number];

/** Stands for an empty assignee in a filter. No account can have this name. */
export const NOBODY = '-';

export const inboxFilterSchema = z.object({
  state: z.enum(FINDING_STATES).default('open'),
  detector: z.string().optional(),
  release: z.string().optional(),
  assignee: z.string().optional(),
  page: ordinalSchema.default(1),
});

/** Here, a missing tool or release selects the group that has none. */
export const findingGroupSchema = inboxFilterSchema.extend({
  detector: z.string(),
  /** Only the findings that this other detector flags too. */
  also: z.string().optional(),
  reason: z.string(),
  tool: z.string().optional(),
});

export const gapGroupSchema = z.object({
  cause: z.string(),
  tool: z.string().optional(),
  release: z.string().optional(),
  page: ordinalSchema.default(1),
});

export type InboxFilter = z.infer<typeof inboxFilterSchema>;
export type FindingGroup = z.infer<typeof findingGroupSchema>;
export type GapGroup = z.infer<typeof gapGroupSchema>;
