import { InputError, NotFoundError } from '../../core/errors.js';
import { DEFAULT_QUESTION } from '../../core/names.js';
import { storable } from '../../core/text.js';
import { atomically, type Scope } from '../../platform/database/scope.js';
import { countModelLabelled, selectItems, selectProgress } from './queries/items.js';
import { deleteLeases } from './queries/leases.js';
import { selectQueues, updateClosed } from './queries/queues.js';
import { selectPace } from './queries/reviewer-history.js';
import { selectReferrals, type ReferralOrExclusion } from './queries/skip-exclude-refer.js';
import { USUAL_SECONDS, type Item, type Queue, type QueueInProgress } from './queue.js';

export const ITEMS_PER_PAGE = 100;

export async function findQueue({ db, project }: Scope, name: string): Promise<Queue> {
  const [queue] = await selectQueues(db, project.id, storable(name));
  if (!queue) throw new NotFoundError(`There is no queue "${name}" in this project.`);
  return queue;
}

/** The labels that a figure is about: a question's, or only those in one of its queues. */
export async function findSubject(scope: Scope, wanted: { question?: string; queue?: string }) {
  const queue = wanted.queue === undefined ? undefined : await findQueue(scope, wanted.queue);
  const question = wanted.question ?? queue?.question ?? DEFAULT_QUESTION;
  if (queue && queue.question !== question)
    throw new InputError(`"${queue.name}" asks ${queue.question}, not ${question}.`);
  return { question, queue };
}

export async function withProgress({ db }: Scope, reviewer: string, queue: Queue): Promise<QueueInProgress> {
  const progress = await selectProgress(db, { queue, reviewer });
  if (!queue.closed) return { ...queue, ...progress };
  return { ...queue, ...progress, waiting: 0, skipped: 0, by_models: await countModelLabelled(db, queue) };
}

/** Newest first. */
export function listQueues({ db, project }: Scope): Promise<Queue[]> {
  return selectQueues(db, project.id);
}

export async function listProgress(scope: Scope, reviewer: string): Promise<QueueInProgress[]> {
  const listed: QueueInProgress[] = [];
  for (const queue of await listQueues(scope)) listed.push(await withProgress(scope, reviewer, queue));
  return listed;
}

export function listItems({ db }: Scope, reviewer: string, queue: Queue, page: number): Promise<Item[]> {
  return selectItems(db, { queue, reviewer }, (page - 1) * ITEMS_PER_PAGE, ITEMS_PER_PAGE);
}

export function listReferrals({ db, project }: Scope): Promise<ReferralOrExclusion[]> {
  return selectReferrals(db, project.id);
}

/** A closed queue offers nothing. Its labels and its draw stay. */
export function setClosed(scope: Scope, queue: Queue, closed: boolean): Promise<void> {
  return atomically(scope, async ({ db }) => {
    await updateClosed(db, queue.id, closed);
    await deleteLeases(db, queue.id);
  });
}

export interface Pace {
  seconds: number;
  /** False while the reviewer has no timed labels. */
  own: boolean;
}

export async function paceOf({ db }: Scope, reviewer: string): Promise<Pace> {
  const seconds = await selectPace(db, reviewer);
  return { seconds: seconds ?? USUAL_SECONDS, own: seconds !== null };
}
