import { constants, setPriority } from 'node:os';
import { setTimeout as pause } from 'node:timers/promises';
import type { Db } from '../../platform/database/database.js';
import { repeat } from '../../platform/repeat.js';
import { REVIEWER_IDLE_MS, setReviewersPresent } from '../../platform/review-priority.js';
import { selectIsLabelling } from './queries/labels.js';

const LOOK_EVERY_MS = 1000;

/**
 * For the bulk work of a command, which cannot see a server's requests and would take its cores. Once somebody
 * is labelling, this process runs at a low priority, which it has no right to raise again.
 */
export async function withPriorityForReviewers<T>(db: Db, work: () => Promise<T>): Promise<T> {
  const watching = repeat(0, async (stopping) => {
    // The work reports a database in trouble itself.
    await waitAndLook(db, stopping).catch(() => {});
    return true;
  });
  try {
    return await work();
  } finally {
    await watching.stop();
  }
}

/** Waiting first leaves a short command its priority. */
async function waitAndLook(db: Db, signal: AbortSignal): Promise<void> {
  await pause(LOOK_EVERY_MS, undefined, { signal });
  const present = await selectIsLabelling(db, REVIEWER_IDLE_MS);
  setReviewersPresent(present);
  if (present) setPriority(constants.priority.PRIORITY_LOW);
}
