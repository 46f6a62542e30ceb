import { z } from 'zod';
import { count } from './text.js';

const MAX_ENTRIES = 50;

function entries(length: number) {
  return z
    .array(
      z
        .string()
        .min(1, 'must not be empty')
        .max(length, `is longer than ${length} characters`)
        .regex(/^[^\p{Cc}\p{Cs}]*$/u, 'must not hold control characters'),
    )
    .max(MAX_ENTRIES, `has more than ${MAX_ENTRIES} entries`)
    .default([]);
}

export const privacySchema = z.object({
  secrets: z.boolean().default(false),
  personal: z.boolean().default(false),
  /** Names of JSON fields whose values are masked. */
  fields: entries(100),
  /** RE2 patterns of further identifiers. */
  patterns: entries(300),
  /** How long an unlabelled interaction keeps its content; null is for ever. */
  expire_days: z.int().min(1).max(36_500).nullable().default(null),
});

export type Privacy = z.infer<typeof privacySchema>;

export const DEFAULT_PRIVACY: Privacy = privacySchema.parse({ secrets: true });

export function masksAnything({ secrets, personal, fields, patterns }: Privacy): boolean {
  return secrets || personal || fields.length > 0 || patterns.length > 0;
}

export function describePrivacy({ secrets, personal, fields, patterns, expire_days }: Privacy): string {
  const masked = [
    secrets && 'secrets',
    personal && 'personal data',
    fields.length > 0 && count(fields.length, 'field'),
    patterns.length > 0 && count(patterns.length, 'pattern'),
  ].filter(Boolean);
  const kept = expire_days ? `for ${count(expire_days, 'day')}` : 'for ever';
  return `mask ${masked.join(', ') || 'nothing'}; keep unlabelled content ${kept}`;
}

/** When an interaction's content was removed, and whether by the retention period or on request. */
export interface Erasure {
  at: Date;
  expired: boolean;
}

/** How many interactions would expire now, and the open queues that prevent others from expiring. */
export interface ExpiryForecast {
  due: number;
  held: { queue: string; interactions: number }[];
}

export const erasureSummarySchema = z.object({
  erased: z.array(z.string()).describe('The ids whose content is gone now, aliases included'),
});

export function describeHoldingQueue({ queue, interactions }: ExpiryForecast['held'][number]): string {
  return `The queue ${queue} keeps ${count(interactions, 'overdue interaction')} until it is closed.`;
}

/** A conversation that is about to be erased, or has been. */
export interface ErasureTarget {
  id: string;
  aliases: string[];
  revisions: number;
  summary: string;
  erased?: Erasure;
}

/**
 * The form of a label's reason that survives erasure, and so the only form that a frozen report may hold. An
 * imported reason can be free text, which becomes `other`.
 */
export function reasonName<Reason extends string | null | undefined>(reason: Reason): Reason | 'other' {
  return /[\sA-Z@]/.test(reason ?? '') ? 'other' : reason;
}
