import { constants, setPriority } from 'node:os';
import { setTimeout as pause } from 'node:timers/promises';
import type { Db } from '../../platform/database/database.js';
import { repeat } from '../../platform/repeat.js';
import { REVIEWER_IDLE_MS, setReviewersPresent } from '../../platform/review-priority.js';
import { selectIsLabelling } from './queries/labels.js';

const POLL_MS = 1000;

/**
 * Runs a command's bulk work. A command cannot see a server's requests and would compete with them for CPU, so it
 * lowers its own process priority once somebody is labelling. It lacks the permission to raise it again.
 */
export async function withPriorityForReviewers<T>(db: Db, work: () => Promise<T>): Promise<T> {
  const polling = repeat(0, async (stopping) => {
    // Database errors are ignored here, because the work itself reports them.
    await pollForReviewers(db, stopping).catch(() => {});
    return true;
  });
  try {
    return await work();
  } finally {
    await polling.stop();
  }
}

/** Waits before it checks, so that a short command keeps its priority. */
async function pollForReviewers(db: Db, signal: AbortSignal): Promise<void> {
  await pause(POLL_MS, undefined, { signal });
  const present = await selectIsLabelling(db, REVIEWER_IDLE_MS);
  setReviewersPresent(present);
  if (present) setPriority(constants.priority.PRIORITY_LOW);
}
