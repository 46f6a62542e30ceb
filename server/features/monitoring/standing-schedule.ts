import { z } from 'zod';
import { numberFromText } from '../../core/fields.js';
import { DEFAULT_QUESTION } from '../../core/names.js';
import { DAY } from '../../core/time.js';
import { assignmentSchema } from '../review/index.js';
import { dayOf } from './periods.js';

export const CADENCES = ['day', 'week'] as const;

/** A stratified draw takes two from each of five strata, however small it is asked to be. */
const LEAST_ITEMS = 10;

export const standingSchema = z.object({
  name: z
    .string()
    .trim()
    .regex(/^[\p{L}\p{N}]\P{C}{0,59}$/u, 'use up to 60 characters, starting with a letter or digit'),
  detector: z.string().default(DEFAULT_QUESTION),
  every: z.enum(CADENCES),
  minutes: numberFromText(z.int().min(1).max(100_000)),
  reviewers: assignmentSchema.shape.reviewers,
});

export type Standing = z.infer<typeof standingSchema>;

/** The day on which the period that holds `time` began, in UTC. Weeks begin on Monday. */
export function periodStart(every: Standing['every'], time: Date): string {
  return dayOf(+time - (every === 'week' ? ((time.getUTCDay() + 6) % 7) * DAY : 0));
}

export function nextPeriodStart(every: Standing['every'], time: Date): string {
  return periodStart(every, new Date(+time + (every === 'week' ? 7 : 1) * DAY));
}

/** How many items fit the time, when a label takes so many seconds. */
export function itemsFitting({ minutes, reviewers }: Standing, seconds: number): number {
  return Math.max(LEAST_ITEMS, Math.floor((60 * minutes) / (Math.max(1, seconds) * reviewers)));
}
