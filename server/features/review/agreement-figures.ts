import { z } from 'zod';
import { LABELS, type LabelValue, type Source } from '../../core/label.js';

const byLabel = <T extends z.ZodType>(value: T) => z.record(z.enum(LABELS), value);

/** One reviewer's independent label on an interaction that several have labelled. */
export interface Opinion {
  interaction: string;
  reviewer: string;
  source: Source;
  label: LabelValue;
}

const pairSchema = z.object({
  a: z.string(),
  b: z.string(),
  n: z.int().describe('Interactions that both labelled'),
  agreement: z.number().describe('The share that they gave the same label'),
  kappa: z.number().nullable().describe('Null when both used one label only'),
  kappa_low: z.number().nullable(),
  kappa_high: z.number().nullable(),
  table: byLabel(byLabel(z.int())).describe("By a's label, then b's"),
});

export const agreementSchema = z.object({
  n: z.int().describe('Interactions with two or more independent labels'),
  agreement: z.number().nullable().describe('The share of those whose labels are all the same'),
  alpha: z.number().nullable().describe('Null without such interactions, or when only one label was used'),
  mix: byLabel(z.int()).describe('The labels on those interactions'),
  with_models: z.boolean().describe('Models take part in the figures above only where no two people overlap'),
  pairs: z.array(pairSchema),
});

export type Agreement = z.infer<typeof agreementSchema>;
export type Pair = z.infer<typeof pairSchema>;

/** A coefficient is null when only one label was used. */
export function describeCoefficient(value: number | null): string {
  return value === null ? 'undefined: one class' : value.toFixed(2);
}
