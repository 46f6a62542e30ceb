// What a reviewer does to an item. Each also leases the item that comes next, in the same transaction.
import { InputError } from '../../core/errors.js';
import type { Answer } from '../../core/label.js';
import { findQuestion } from '../detection/index.js';
import { giveLabel, knownVersions, retractLabel, storedNote, type Shown } from '../labels/index.js';
import { findRevision } from '../revisions/index.js';
import type { Deed } from './queries/reviewer-history.js';
import {
  deleteExclusion,
  deleteReferral,
  deleteSkips,
  insertExclusion,
  insertSkip,
  upsertReferral,
} from './queries/set-aside.js';
import { findItem, hasPlace, inTurn, keepItem, lost, takeNext, type Desk } from './review-session.js';

/** Returns the label's id. With `extra`, the reviewer was told that the item needs no label from them. */
export async function labelItem(
  outer: Desk,
  position: number,
  answer: Answer,
  shown: Shown,
  extra = false,
): Promise<number> {
  const question = await findQuestion(outer.scope, outer.queue.question);
  const onScreen = await knownVersions(outer.scope, shown.versions);
  return inTurn(outer, async (desk) => {
    const { scope, reviewer, queue, engineer } = desk;
    const item = await findItem(desk, position);
    if (!extra && !hasPlace(desk, item)) throw lost(item);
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
    if (item.skipped) await deleteSkips(scope.db, desk, position);
    if (item.state === 'with_engineer') await deleteReferral(scope.db, desk, item.revision_id);
    await takeNext(desk, position);
    return id;
  });
}

export function skipItem(outer: Desk, position: number): Promise<void> {
  return inTurn(outer, async (desk) => {
    if ((await findItem(desk, position)).free) await insertSkip(desk.scope.db, desk, position);
    await takeNext(desk);
  });
}

/** Neither is a label: `ask` keeps one of the item's places for an engineer, and `exclude` takes it from everybody. */
export function setAside(outer: Desk, position: number, how: 'ask' | 'exclude', note = ''): Promise<void> {
  return inTurn(outer, async (desk) => {
    const item = await findItem(desk, position);
    if (item.labelled) throw new InputError('You have labelled this item. Undo that first.');
    if (!hasPlace(desk, item)) throw lost(item);
    const reason = (await storedNote(desk.scope, item.revision_id, note)) ?? '';
    if (how === 'exclude' && !reason)
      throw new InputError('Say in the note why the item should be excluded.');
    await (how === 'ask' ? upsertReferral : insertExclusion)(desk.scope.db, desk, item.revision_id, reason);
    await takeNext(desk);
  });
}

/** Takes back the deed that is named, so that a double press cannot undo two. The item is the reviewer's again. */
export function undoDeed(outer: Desk, { kind, position, label_id }: Deed): Promise<void> {
  return inTurn(outer, async (desk) => {
    const { scope, reviewer, queue } = desk;
    const { revision_id } = await findItem(desk, position);
    if (kind === 'label') await retractLabel(scope, reviewer, label_id ?? 0);
    if (kind === 'skip') await deleteSkips(scope.db, desk, position);
    if (kind === 'ask') await deleteReferral(scope.db, desk, revision_id);
    if (kind === 'exclude') await deleteExclusion(scope.db, queue, revision_id, reviewer);
    await keepItem(desk, await findItem(desk, position));
  });
}

export function restoreSkipped(outer: Desk): Promise<void> {
  return inTurn(outer, async (desk) => {
    await deleteSkips(desk.scope.db, desk);
    await takeNext(desk);
  });
}

/** Ends an exclusion, whoever made it. */
export async function includeAgain(desk: Desk, position: number): Promise<void> {
  await deleteExclusion(desk.scope.db, desk.queue, (await findItem(desk, position)).revision_id);
}
