import { z } from 'zod';
import { numberFromText, ordinalSchema } from '../../core/fields.js';
import { FAILURE_KINDS, LABELS, MAX_NOTE_LENGTH, NO_CLAIM, type Answer } from '../../core/label.js';
import { readFields } from '../../platform/http/fields.js';
import type { ShownVersions } from './labels.js';

const eventIndex = numberFromText(z.int().min(0));

// The browser counts a line break as one character and sends it as two.
export const noteField = z
  .string()
  .transform((text) => text.replaceAll('\r\n', '\n'))
  .pipe(z.string().max(MAX_NOTE_LENGTH, `is longer than ${MAX_NOTE_LENGTH} characters`))
  .optional();

const formSchema = z.object({
  label: z.enum([...LABELS, NO_CLAIM]),
  reason: z.string().optional(),
  note: noteField,
  event: eventIndex.optional(),
  missed_claims: z.preprocess((value) => [value ?? []].flat(), z.array(eventIndex)),
  seconds: numberFromText(z.number().min(0).max(1e9)).optional(),
  other_problem: z.stringbool().optional(),
  failure_kind: z.enum(FAILURE_KINDS).optional(),
  guideline: ordinalSchema,
  shown: z.string().default(''),
});

/** Reads the form that `AnswerFields` draws. */
export function readAnswer(form: unknown): [Answer, ShownVersions] {
  const { label, guideline, shown, ...rest } = readFields(formSchema, form);
  const answer: Answer =
    label === NO_CLAIM ? { ...rest, label: 'supported', reason: NO_CLAIM } : { ...rest, label };
  return [answer, { guideline, versions: shown.split(' ').filter(Boolean) }];
}
