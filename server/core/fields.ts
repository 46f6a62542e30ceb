import { z } from 'zod';
import { isTime, TIME_HINT } from './time.js';

export const PAGE_SIZE = 50;

/** A number typed as text, in a URL, a form or on the command line. */
export function numberFromText(schema: z.ZodNumber) {
  return z.preprocess((value) => (typeof value === 'string' && value.trim() ? Number(value) : value), schema);
}

export const shareSchema = numberFromText(z.number().min(0).max(1));
export const ordinalSchema = numberFromText(
  z
    .int()
    .min(1)
    .max(2 ** 31 - 1),
);

export const timeSchema = z.string(TIME_HINT).refine(isTime, TIME_HINT);
