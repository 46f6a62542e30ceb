// Reviewers share this process's thread, and on the embedded engine its one connection, with imports and runs.
// A label takes many small steps, and each would wait for one large one, so bulk work pauses until it is through.
import { setImmediate as breathe, setTimeout as pause } from 'node:timers/promises';

/** Covers the browser's way from a redirect to the request for the next item. */
const GRACE_MS = 30;
/** So that many reviewers slow bulk work down, and never stop it. */
const LONGEST_WAIT_MS = 400;

/** A reviewer who has sent nothing for this long is taken to have left. */
export const STAY_MS = 60_000;
const BATCH_BESIDE_REVIEWERS = 40;

let urgent = 0;
let presentElsewhere = false;
let lastEnded = -Infinity;

/** Bulk work waits until the returned function is called. */
export function beginReviewRequest(): () => void {
  urgent++;
  return () => {
    urgent--;
    lastEnded = performance.now();
  };
}

export function areReviewersPresent(): boolean {
  return presentElsewhere || performance.now() < lastEnded + STAY_MS;
}

/** Beside reviewers, bulk work keeps its transactions short: one that has begun cannot give way. */
export function batchSize(usual: number): number {
  return areReviewersPresent() ? BATCH_BESIDE_REVIEWERS : usual;
}

/** For a command, what it has learnt of a server's reviewers. */
export function setReviewersPresent(present: boolean): void {
  presentElsewhere = present;
}

/** For bulk work, between its steps. Inside a transaction it would keep a reviewer waiting instead. */
export async function waitForReviewers(): Promise<void> {
  await breathe();
  const deadline = performance.now() + LONGEST_WAIT_MS;
  const isTaken = () => urgent > 0 || performance.now() < lastEnded + GRACE_MS;
  while (isTaken() && performance.now() < deadline) await pause(5);
}
