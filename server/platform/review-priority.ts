// Review requests share the embedded engine's one connection with imports and detector runs. Saving a label takes
// many small steps, and each would wait for one large bulk step. So bulk work pauses until the request is finished.
import { setImmediate as nextLoopIteration, setTimeout as pause } from 'node:timers/promises';

/** Covers the time between a redirect and the browser's request for the next item. */
const GRACE_MS = 30;
/** The longest pause, so that many reviewers can slow bulk work down but never stop it. */
const LONGEST_WAIT_MS = 400;

/** A reviewer who has sent nothing for this long is taken to have left. */
const REVIEWER_IDLE_MS = 60_000;
const BATCH_BESIDE_REVIEWERS = 40;

let activeRequests = 0;
let presentElsewhere = false;
let lastEnded = -Infinity;

/** Bulk work waits until the returned function is called. */
export function beginReviewRequest(): () => void {
  activeRequests++;
  return () => {
    activeRequests--;
    lastEnded = performance.now();
  };
}

export function areReviewersPresent(): boolean {
  return presentElsewhere || performance.now() < lastEnded + REVIEWER_IDLE_MS;
}

/**
 * While reviewers are active, bulk work uses small batches, because a transaction cannot pause once it has
 * begun.
 */
export function batchSize(usual: number): number {
  return areReviewersPresent() ? BATCH_BESIDE_REVIEWERS : usual;
}

/** Lets a command record whether reviewers are active on a running server. */
export function setReviewersPresent(present: boolean): void {
  presentElsewhere = present;
}

/** Call it between the steps of bulk work. Pass `db` if it may be a transaction, in which waiting would block a reviewer. */
export async function waitForReviewers(db?: { isTransaction: boolean }): Promise<void> {
  if (db?.isTransaction) return;
  await nextLoopIteration();
  const deadline = performance.now() + LONGEST_WAIT_MS;
  const isReviewing = () => activeRequests > 0 || performance.now() < lastEnded + GRACE_MS;
  while (isReviewing() && performance.now() < deadline) await pause(5);
}
