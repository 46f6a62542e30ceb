import { setImmediate as nextLoopIteration } from 'node:timers/promises';
import type { Scope } from './database/scope.js';
import { waitForReviewers } from './review-priority.js';

/** How long bulk work may keep the thread, which requests and the database's replies share. */
const TIME_SLICE_MS = 2;

/** Returns a function that a long loop awaits in each iteration, to let other work run. */
export function eventLoopYielder({ db }: Pick<Scope, 'db'>): () => Promise<void> {
  let since = performance.now();
  return async () => {
    if (performance.now() - since < TIME_SLICE_MS) return;
    await (db.isTransaction ? nextLoopIteration() : waitForReviewers());
    since = performance.now();
  };
}

/** For work that is awaited later. A failure is thrown there, and is not reported as an unhandled rejection. */
export function inBackground<T>(work: Promise<T>): Promise<T> {
  work.catch(() => {});
  return work;
}
