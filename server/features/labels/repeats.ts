import type { LabelRecord, LabelRow } from '../../core/label.js';
import type { StoredLabel } from './queries/labels.js';

/** A row with its defaults filled in. `revision_id` is set only if the row names a revision. */
export type Stated = LabelRow &
  Pick<LabelRecord, 'reviewer' | 'question' | 'source'> & { revision_id?: number };

type Said = Pick<Stated, 'label'> &
  Partial<
    Pick<
      LabelRecord,
      'reason' | 'note' | 'event' | 'missed_claims' | 'adjudicated' | 'other_problem' | 'failure_kind'
    >
  >;

/** Whose answer to what: a later label with the same voice replaces an earlier one. */
export function voiceOf(label: Pick<Stated, 'interaction' | 'question' | 'reviewer' | 'source'>): string {
  return JSON.stringify([label.interaction, label.question, label.reviewer, label.source]);
}

export function answerOf(said: Said): string {
  return JSON.stringify([
    said.label,
    said.reason ?? null,
    said.note ?? null,
    said.event ?? null,
    said.missed_claims ?? [],
    said.adjudicated ?? false,
    said.other_problem ?? false,
    said.failure_kind ?? null,
  ]);
}

/**
 * Tells a file's new rows from those that were stored before, even if they have been corrected since.
 * A file may go back and forth (yes, no, yes), so its nth copy of an answer matches the nth stored copy.
 */
export class Repeats {
  private readonly voices = new Map<string, { last: string; seen: Map<string, number>; changed: boolean }>();

  /** The stored label that the row repeats; `duplicate` if it repeats the file's own previous row. */
  find(row: Stated, stored: StoredLabel[]): StoredLabel | 'duplicate' | undefined {
    const voice = this.voices.get(voiceOf(row)) ?? {
      last: '',
      seen: new Map<string, number>(),
      changed: false,
    };
    this.voices.set(voiceOf(row), voice);

    const key = [answerOf(row), row.labelled_at, row.revision_id].join();
    const whole = [key, row.retracted_at].join();
    if (voice.last === whole) return 'duplicate';
    voice.last = whole;
    const copy = voice.seen.get(key) ?? 0;
    voice.seen.set(key, copy + 1);

    // Without a time, a row's place in the file says when it was given: after a new row, it is new too.
    if (voice.changed && !row.labelled_at) return undefined;
    const match = stored.filter(
      (label) =>
        answerOf(label) === answerOf(row) &&
        label.labelled_at === (row.labelled_at ?? label.labelled_at) &&
        label.revision_id === (row.revision_id ?? label.revision_id),
    )[copy];
    voice.changed ||= !match;
    return match;
  }
}
