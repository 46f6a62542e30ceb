// Handing out a queue's items. All of it happens under one lock, so that no place is ever given twice.
import { ConflictError, NotFoundError } from '../../core/errors.js';
import { lockProject } from '../../platform/database/projects.js';
import { atomically, type Scope } from '../../platform/database/scope.js';
import { selectItem, selectNextItem } from './queries/items.js';
import { deleteLeases, selectLeased, upsertLease } from './queries/leases.js';
import type { Item, Queue } from './queue.js';

/** One reviewer at work in one queue. */
export interface Desk {
  scope: Scope;
  reviewer: string;
  queue: Queue;
  /** Whether "ask an engineer" means this reviewer. */
  engineer?: boolean;
}

export function inTurn<T>(desk: Desk, work: (desk: Desk) => Promise<T>): Promise<T> {
  return atomically(desk.scope, async (scope) => {
    await lockProject(scope.db, scope.project.id, 'labels');
    return work({ ...desk, scope });
  });
}

export async function findItem(desk: Desk, position: number): Promise<Item> {
  const item = await selectItem(desk.scope.db, desk, position);
  if (!item) throw new NotFoundError(`The queue has no item ${position}.`);
  return item;
}

/** Whether the item has a place for this reviewer's label, or has their label to correct. */
export function hasPlace(desk: Desk, item: Item): boolean {
  return (
    item.free || item.held || item.labelled || (item.state === 'with_engineer' && desk.engineer === true)
  );
}

/** The item that the reviewer took last, if it still needs them. The one at `finished` is known not to. */
export async function currentItem(desk: Desk, finished?: number): Promise<Item | undefined> {
  const position = await selectLeased(desk.scope.db, desk);
  const item = position === undefined || position === finished ? undefined : await findItem(desk, position);
  return item?.free && !item.skipped ? item : undefined;
}

/** Leases the reviewer's current item again, else the next free one. Nothing, if there is none. */
export function takeNext(outer: Desk, finished?: number): Promise<Item | undefined> {
  return inTurn(outer, async (desk) => {
    const { db } = desk.scope;
    const item = desk.queue.closed
      ? undefined
      : ((await currentItem(desk, finished)) ?? (await selectNextItem(db, desk)));
    if (item) await upsertLease(db, desk, item.revision_id);
    else await deleteLeases(db, desk.queue.id, desk.reviewer);
    return item;
  });
}

/** Why an item has no place for the reviewer any more. */
export function lost({ state }: Item): ConflictError {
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
export function holdItem(outer: Desk, position: number): Promise<void> {
  return inTurn(outer, async (desk) => {
    const item = await findItem(desk, position);
    if (!hasPlace(desk, item)) throw lost(item);
    await keepItem(desk, item);
  });
}

/** Leases the item if it has room for the reviewer. A closed queue keeps no place, which other queues may need. */
export async function keepItem(desk: Desk, item: Item): Promise<void> {
  if ((item.free || item.held) && !desk.queue.closed)
    await upsertLease(desk.scope.db, desk, item.revision_id);
}
