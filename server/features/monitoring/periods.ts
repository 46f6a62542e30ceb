import { z } from 'zod';
import { timeSchema } from '../../core/fields.js';
import { DAY, HOUR } from '../../core/time.js';

/** How far the monitor looks back, in steps of one point on its chart. */
export const PERIODS = {
  day: { name: '24 hours', step: HOUR, steps: 24 },
  week: { name: '7 days', step: DAY, steps: 7 },
  month: { name: '30 days', step: DAY, steps: 30 },
  quarter: { name: '90 days', step: DAY, steps: 90 },
} as const;

export const monitorQuerySchema = z.object({
  detector: z.string().optional(),
  period: z.enum(['day', 'week', 'month', 'quarter']).default('month'),
  until: timeSchema.optional(),
  /** Computes the corrected rate even if that is slow. */
  corrected: z.literal('yes').optional(),
});

export type MonitorQuery = z.infer<typeof monitorQuerySchema>;

/** A span that starts and ends on whole steps. */
export interface Period {
  from: Date;
  to: Date;
  /** In milliseconds. */
  step: number;
}

/** The day in UTC, as 2026-10-28. */
export function dayOf(time: Date | number): string {
  return new Date(time).toISOString().slice(0, 10);
}

/** A day if the time is midnight in UTC, else to the minute. `parseTime` reads both. */
export function shortTime(time: Date | number): string {
  return `${new Date(time).toISOString().slice(0, 16)}Z`.replace('T00:00Z', '');
}
