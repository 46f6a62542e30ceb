import type { z } from 'zod';
import { validate } from '../../core/validate.js';

/** In a query or a form, a field that is left empty counts as absent. */
export function filledIn(fields: unknown): Record<string, unknown> {
  return Object.fromEntries(Object.entries(fields ?? {}).filter(([, value]) => value !== ''));
}

export function readFields<T>(schema: z.ZodType<T>, fields: unknown): T {
  return validate(schema, filledIn(fields));
}
