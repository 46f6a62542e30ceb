import type { LabelRecord, LabelRow } from '../../core/label.js';
import type { StoredLabel } from './queries/labels.js';

/** A row with its defaults filled in. `revision_id` is set only if the row names a revision. */
export type FilledLabelRow = LabelRow &
  Pick<LabelRecord, 'reviewer' | 'question' | 'source'> & { revision_id?: number };

type StoredAnswer = Pick<FilledLabelRow, 'label'> &
  Partial<
    Pick<
      LabelRecord,
      'reason' | 'note' | 'event' | 'missed_claims' | 'adjudicated' | 'other_problem' | 'failure_kind'
    >
  >;

/** Identifies who labelled what. A later label with the same key replaces an earlier one. */
export function authorKey(
  label: Pick<FilledLabelRow, 'interaction' | 'question' | 'reviewer' | 'source'>,
): string {
  return JSON.stringify([label.interaction, label.question, label.reviewer, label.source]);
}

export function answerKey(answer: StoredAnswer): string {
  return JSON.stringify([
    answer.label,
    answer.reason ?? null,
    answer.note ?? null,
    answer.event ?? null,
    answer.missed_claims ?? [],
    answer.adjudicated ?? false,
    answer.other_problem ?? false,
    answer.failure_kind ?? null,
  ]);
}

/**
 * Finds the rows of a file that were stored before, even if they have been corrected since. A file may repeat an
 * answer (yes, no, yes), so its nth copy of an answer matches the nth stored copy.
 */
export class RepeatFinder {
  private readonly authors = new Map<string, { last: string; seen: Map<string, number>; changed: boolean }>();

  /** The stored label that the row repeats; `duplicate` if it repeats the file's own previous row. */
  find(row: FilledLabelRow, stored: StoredLabel[]): StoredLabel | 'duplicate' | undefined {
    const author = this.authors.get(authorKey(row)) ?? {
      last: '',
      seen: new Map<string, number>(),
      changed: false,
    };
    this.authors.set(authorKey(row), author);

    const key = [answerKey(row), row.labelled_at, row.revision_id, row.guideline_version].join();
    const whole = [key, row.retracted_at].join();
    if (author.last === whole) return 'duplicate';
    author.last = whole;
    const copy = author.seen.get(key) ?? 0;
    author.seen.set(key, copy + 1);

    // Rows without a time are taken to be in time order, so every row after a new one is new too.
    if (author.changed && !row.labelled_at) return undefined;
    const match = stored.filter(
      (label) =>
        answerKey(label) === answerKey(row) &&
        label.labelled_at === (row.labelled_at ?? label.labelled_at) &&
        label.guideline_version === (row.guideline_version ?? label.guideline_version) &&
        label.revision_id === (row.revision_id ?? label.revision_id),
    )[copy];
    author.changed ||= !match;
    return match;
  }
}
