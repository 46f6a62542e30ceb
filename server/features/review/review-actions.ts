// What a reviewer does to an item. Each also leases the item that comes next, in the same transaction.
import { InputError } from '../../core/errors.js';
import type { Answer } from '../../core/label.js';
import { findQuestion } from '../detection/index.js';
import { giveLabel, knownVersions, retractLabel, storedNote, type ShownVersions } from '../labels/index.js';
import { findRevision } from '../revisions/index.js';
import type { ReviewAction } from './queries/reviewer-history.js';
import {
  deleteExclusion,
  deleteReferral,
  deleteSkips,
  insertExclusion,
  insertSkip,
  upsertReferral,
} from './queries/skip-exclude-refer.js';
import {
  findItem,
  findUnlockedItem,
  canLabel,
  withLabelsLock,
  leaseIfFree,
  itemUnavailableError,
  takeNext,
  type ReviewSession,
} from './review-session.js';

/** Returns the label's id. With `extra`, the reviewer was told that the item needs no label from them. */
export async function labelItem(
  outer: ReviewSession,
  position: number,
  answer: Answer,
  shown: ShownVersions,
  extra = false,
): Promise<number> {
  const question = await findQuestion(outer.scope, outer.queue.question);
  const onScreen = await knownVersions(outer.scope, shown.versions);
  return withLabelsLock(outer, async (session) => {
    const { scope, reviewer, queue, engineer } = session;
    const item = await findUnlockedItem(session, position);
    if (!extra && !canLabel(session, item)) throw itemUnavailableError(item);
    const id = await giveLabel(scope, await findRevision(scope, item.interaction, item.revision), answer, {
      reviewer,
      question,
      guideline: shown.guideline,
      queue: queue.name,
      routedBy: [queue.detector, queue.against].filter((name) => name !== null),
      onScreen,
      verdictShown: false,
      after: item.after_label,
      engineer,
    });
    if (item.skipped) await deleteSkips(scope.db, session, position);
    if (item.state === 'with_engineer') await deleteReferral(scope.db, session, item.revision_id);
    await takeNext(session, position);
    return id;
  });
}

export function skipItem(outer: ReviewSession, position: number): Promise<void> {
  return withLabelsLock(outer, async (session) => {
    const { free } = await findItem(session, position);
    if (free && !session.queue.closed) await insertSkip(session.scope.db, session, position);
    await takeNext(session);
  });
}

/**
 * Neither gives a label. `ask` reserves one of the item's places for an engineer; `exclude` removes it for everybody.
 */
export function referOrExclude(
  outer: ReviewSession,
  position: number,
  how: 'ask' | 'exclude',
  note = '',
): Promise<void> {
  return withLabelsLock(outer, async (session) => {
    const item = await findUnlockedItem(session, position);
    if (item.labelled) throw new InputError('You have labelled this item. Undo that first.');
    if (!canLabel(session, item)) throw itemUnavailableError(item);
    const reason = (await storedNote(session.scope, item.revision_id, note)) ?? '';
    if (how === 'exclude' && !reason)
      throw new InputError('Say in the note why the item should be excluded.');
    await (how === 'ask' ? upsertReferral : insertExclusion)(
      session.scope.db,
      session,
      item.revision_id,
      reason,
    );
    await takeNext(session);
  });
}

/**
 * Undoes the named action, so that a double press cannot undo two. The item is leased to the reviewer again. Returns
 * the note of a question or an exclusion, which is deleted with it.
 */
export function undoAction(
  outer: ReviewSession,
  { kind, position, label_id }: ReviewAction,
): Promise<string | undefined> {
  return withLabelsLock(outer, async (session) => {
    const { scope, reviewer, queue } = session;
    const { revision_id } = await (kind === 'label' ? findUnlockedItem : findItem)(session, position);
    let note;
    if (kind === 'label') await retractLabel(scope, reviewer, label_id ?? 0);
    if (kind === 'skip') await deleteSkips(scope.db, session, position);
    if (kind === 'ask') note = await deleteReferral(scope.db, session, revision_id);
    if (kind === 'exclude') note = await deleteExclusion(scope.db, queue, revision_id, reviewer);
    await leaseIfFree(session, await findItem(session, position));
    return note;
  });
}

export function restoreSkipped(outer: ReviewSession): Promise<void> {
  return withLabelsLock(outer, async (session) => {
    await deleteSkips(session.scope.db, session);
    await takeNext(session);
  });
}

/** Ends an exclusion, whoever made it. */
export async function includeAgain(session: ReviewSession, position: number): Promise<void> {
  await deleteExclusion(session.scope.db, session.queue, (await findItem(session, position)).revision_id);
}
