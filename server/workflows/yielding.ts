import { constants, setPriority } from 'node:os';
import { selectIsLabelling } from '../store/labels.js';
import { hearOfReviewers, STAY_MS } from '../store/right-of-way.js';
import { meanwhile } from './pacer.js';
import type { Db } from './scope.js';

const LOOK_EVERY_MS = 1000;

/**
 * For the bulk work of a command, which cannot see a server's requests and would take its cores. Once somebody
 * is labelling, this process runs at a low priority, which it has no right to raise again.
 */
export async function yieldingToReviewers<T>(db: Db, work: () => Promise<T>): Promise<T> {
  async function look() {
    const present = await selectIsLabelling(db, STAY_MS);
    hearOfReviewers(present);
    if (present) setPriority(constants.priority.PRIORITY_LOW);
  }
  let looking: Promise<unknown> | undefined;
  const timer = setInterval(() => {
    looking ??= meanwhile(look().finally(() => (looking = undefined)));
  }, LOOK_EVERY_MS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    await Promise.allSettled([looking]);
  }
}
