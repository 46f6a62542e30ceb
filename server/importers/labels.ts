import { z } from 'zod';
import { InputError } from '../core/errors.js';
import { FAILURE_KINDS, LABELS, MAX_NOTE_LENGTH, NO_CLAIM, SOURCES, type LabelRow } from '../core/label.js';
import { excerpt, storable } from '../core/text.js';
import { validate } from '../core/validate.js';
import type { Bytes } from './bytes.js';
import { decimal, oneOf, shortText, time, toKeyword, truth, whole, withoutPlaceholders } from './cells.js';
import { mapLocated, type Located } from './json-values.js';
import { INTERACTION_ALIASES, readTable, type Cells } from './table.js';

const ALIASES = {
  interaction: INTERACTION_ALIASES,
  reviewer: ['annotator', 'labeller', 'labeler', 'rater', 'labelled_by', 'labeled_by'],
  note: ['notes', 'comment', 'comments'],
  labelled_at: ['labeled_at'],
};

const words = z.string().transform((text) => storable(text).trim().split(/\s+/));

const rowSchema = z
  .object({
    reviewer: shortText.transform((name) => name.normalize().replaceAll('\u00a0', ' ')),
    reason: shortText,
    note: z.string().max(MAX_NOTE_LENGTH, `is longer than ${MAX_NOTE_LENGTH} characters`).transform(storable),
    labelled_at: time,
    question: shortText,
    source: oneOf(SOURCES),
    revision: whole,
    revision_hash: shortText,
    guideline_version: whole,
    event: whole,
    missed_claims: words.pipe(z.array(whole)),
    queue: shortText,
    routed_by: words,
    on_screen: words,
    verdict_shown: truth,
    adjudicated: truth,
    seconds: decimal(1e9),
    retracted_at: time,
    other_problem: truth,
    failure_kind: oneOf(FAILURE_KINDS),
  })
  .partial()
  .extend({ interaction: z.string(), label: oneOf([...LABELS, NO_CLAIM]) });

const FREE_TEXT = new Set(['interaction', 'reviewer', 'note', 'queue', 'question']);

function readRow(written: Cells): LabelRow {
  const cells = withoutPlaceholders(written, (name) => !FREE_TEXT.has(name));
  if (cells.interaction && !cells.label)
    throw new InputError(`"${excerpt(cells.interaction, 100)}" has no label`);
  const { label, ...row } = validate(rowSchema, cells);
  if (label === NO_CLAIM) return { ...row, label: 'supported', reason: NO_CLAIM };
  if (toKeyword(row.reason ?? '') === NO_CLAIM && label !== 'supported') {
    throw new InputError(`the reason ${NO_CLAIM} goes with the label supported, not ${label}`);
  }
  return { ...row, label };
}

/** What a file holds that is not stored as it was written. */
export interface Losses {
  /** Columns that hold something and mean nothing here. */
  columns: Set<string>;
  /** Rows with NUL or half a surrogate pair. */
  replaced: number;
}

export async function* readLabels(source: Bytes, losses?: Losses): AsyncGenerator<Located<LabelRow>> {
  for await (const item of readTable(source, [['interaction'], ['label']], ALIASES)) {
    if (losses && 'value' in item) noteLosses(item.value, losses);
    yield mapLocated(item, readRow);
  }
}

function noteLosses(cells: Cells, losses: Losses): void {
  const unread = Object.keys(cells).filter(
    (name) => !Object.hasOwn(rowSchema.shape, name) && name !== 'label_id',
  );
  for (const name of unread) losses.columns.add(name);
  if (Object.entries(cells).some(([name, text]) => !unread.includes(name) && storable(text) !== text))
    losses.replaced++;
}
