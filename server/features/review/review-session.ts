// Leases a queue's items to reviewers. It all happens under one lock, so that no item gets too many reviewers.
import { ConflictError, NotFoundError } from '../../core/errors.js';
import { lockProject } from '../../platform/database/projects.js';
import { atomically, type Scope } from '../../platform/database/scope.js';
import { selectItem, selectNextItem } from './queries/items.js';
import { deleteLeases, selectLeased, upsertLease } from './queries/leases.js';
import { selectReferrals } from './queries/skip-exclude-refer.js';
import type { Item, Queue } from './queue.js';

/** One reviewer at work in one queue. */
export interface ReviewSession {
  scope: Scope;
  reviewer: string;
  queue: Queue;
  /** Whether this reviewer answers the questions that others ask an engineer. */
  engineer?: boolean;
}

export function withLabelsLock<T>(
  session: ReviewSession,
  work: (session: ReviewSession) => Promise<T>,
): Promise<T> {
  return atomically(session.scope, async (scope) => {
    await lockProject(scope.db, scope.project.id, 'labels');
    return work({ ...session, scope });
  });
}

export async function findItem(session: ReviewSession, position: number): Promise<Item> {
  const item = await selectItem(session.scope.db, session, position);
  if (!item) throw new NotFoundError(`The queue has no item ${position}.`);
  return item;
}

/** Whether the item has room for this reviewer's label, or already has one that they can correct. */
export function canLabel(session: ReviewSession, item: Item): boolean {
  return (
    item.free || item.held || item.labelled || (item.state === 'with_engineer' && session.engineer === true)
  );
}

/** Why no answer to the item can be given, changed or undone. An engineer can always answer a reviewer's question. */
export async function whyLocked(
  { scope, queue, engineer }: ReviewSession,
  item: Item,
): Promise<string | undefined> {
  if (!queue.closed && !item.adjudicated) return undefined;
  const about = { question_id: queue.question_id, revision_id: item.revision_id };
  if (engineer && (await selectReferrals(scope.db, scope.project.id, about)).length > 0) return undefined;
  return queue.closed
    ? 'This queue is closed, so it takes no answers until an admin opens it again.'
    : 'This item has been adjudicated, so another answer would not count.';
}

export async function findUnlockedItem(session: ReviewSession, position: number): Promise<Item> {
  const item = await findItem(session, position);
  const reason = await whyLocked(session, item);
  if (reason) throw new ConflictError(reason);
  return item;
}

/**
 * The item that the reviewer leased last, if it still needs their label. The one at `finished` is known to be done.
 */
export async function currentItem(session: ReviewSession, finished?: number): Promise<Item | undefined> {
  const position = await selectLeased(session.scope.db, session);
  const item =
    position === undefined || position === finished ? undefined : await findItem(session, position);
  return item?.free && !item.skipped ? item : undefined;
}

/** Leases the reviewer's current item again, else the next free one. Returns undefined if there is none. */
export function takeNext(outer: ReviewSession, finished?: number): Promise<Item | undefined> {
  return withLabelsLock(outer, async (session) => {
    const { db } = session.scope;
    const item = session.queue.closed
      ? undefined
      : ((await currentItem(session, finished)) ?? (await selectNextItem(db, session)));
    if (item) await upsertLease(db, session, item.revision_id);
    else await deleteLeases(db, session.queue.id, session.reviewer);
    return item;
  });
}

/** The error that says why the reviewer can no longer label the item. */
export function itemUnavailableError({ state }: Item): ConflictError {
  const causes = {
    done: 'has got the labels that it needs from others',
    excluded: 'has been excluded',
    with_engineer: 'has been passed to an engineer',
    in_review: 'has gone to another reviewer',
    open: 'has been passed on',
  };
  return new ConflictError(`This item ${causes[state]} in the meantime. Skip to go on.`);
}

/** Takes or renews the lease on the item that is on screen. */
export function renewLease(outer: ReviewSession, position: number): Promise<void> {
  return withLabelsLock(outer, async (session) => {
    const item = await findUnlockedItem(session, position);
    if (!canLabel(session, item)) throw itemUnavailableError(item);
    await leaseIfFree(session, item);
  });
}

/**
 * Leases the item if it has room for the reviewer. A closed queue takes no lease, since that would block other queues.
 */
export async function leaseIfFree(session: ReviewSession, item: Item): Promise<void> {
  if ((item.free || item.held) && !session.queue.closed)
    await upsertLease(session.scope.db, session, item.revision_id);
}
