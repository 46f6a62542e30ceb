// Suggestions as the command and the API give them.
import { z } from 'zod';
import { count } from '../../../core/text.js';
import { thresholdOf, type Suggestion, type Suggestions } from './suggest.js';

const counts = z.object({ fixed: z.int(), broken: z.int() });

export const suggestionsSchema = z.array(
  z.object({
    rule: z.string().nullable().describe('The whole rule file; null for an outside detector'),
    summary: z.string(),
    tuning: counts,
    held_out: counts,
    newly_flagged: z.int().describe('Among the unlabelled interactions that were counted'),
    newly_cleared: z.int(),
    unlabelled: z.object({ counted: z.int(), is_sample: z.boolean() }),
    threshold: z.number().nullable().describe('If that is what the edit changes'),
    warnings: z.array(z.string()),
  }),
);

const summaryOf = ({ title, tuning }: Suggestion) =>
  `${title}: fixes ${tuning.fixed}, breaks ${tuning.broken}`;

export function suggestionsToJson({ list, warnings }: Suggestions): z.infer<typeof suggestionsSchema> {
  return list.map((one) => ({
    rule: one.rule,
    summary: summaryOf(one),
    tuning: one.tuning,
    held_out: one.heldOut,
    newly_flagged: one.unlabelled.flagged,
    newly_cleared: one.unlabelled.cleared,
    unlabelled: { counted: one.unlabelled.n, is_sample: one.unlabelled.isSample },
    threshold: thresholdOf(one.changes) ?? null,
    warnings,
  }));
}

export function describeSuggestions({ list, conclusion, warnings }: Suggestions): string {
  const entries = list.map((one, index) => {
    const { n, isSample, flagged, cleared } = one.unlabelled;
    const among = `${isSample ? 'a sample of ' : ''}${count(n, 'unlabelled interaction')}`;
    return [
      `${index + 1}. ${summaryOf(one)}`,
      `   On the held-out half it fixes ${one.heldOut.fixed} and breaks ${one.heldOut.broken}.`,
      ...(n ? [`   It newly flags ${flagged} and clears ${cleared} of ${among}.`] : []),
    ].join('\n');
  });
  const next = list[0]?.rule
    ? "Apply one with the detector's Edit button, or save its `rule` from --json and give it to `saydo detectors add`."
    : 'An outside detector has no rule file. Adopt the threshold on the Evaluate page.';
  return [conclusion, ...entries, ...warnings, ...(list.length ? [next] : [])].join('\n\n');
}
