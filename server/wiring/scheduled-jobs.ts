import { setTimeout as pause } from 'node:timers/promises';
import { InterruptedError, messageOf } from '../core/errors.js';
import { expireContent } from '../features/privacy/expiry.js';
import { summariseFrames } from '../features/evaluation/frames.js';
import { drawDueSamples } from '../features/monitoring/standing-queues.js';
import { summariseDays } from '../features/detection/day-summaries.js';
import { dropStrayTraces, finishSettled } from '../features/ingest/telemetry/rebuild-traces.js';
import { logFault } from '../platform/log.js';
import { listProjects } from '../platform/projects.js';
import type { Db, Scope } from '../platform/database/scope.js';
import { isInBurst } from '../features/ingest/telemetry/burst.js';

export interface Chore {
  /** At most ten minutes. Daily work asks each time whether it is due. */
  everyMs: number;
  run: (scope: Scope) => Promise<unknown>;
}

/** For each project, by one of the workers. Each is safe to repeat, and to run in several processes at once. */
export const CHORES: Chore[] = [
  { everyMs: 600_000, run: dropStrayTraces },
  { everyMs: 600_000, run: expireContent },
  { everyMs: 600_000, run: drawDueSamples },
  { everyMs: 60_000, run: summariseDays },
  { everyMs: 60_000, run: summariseFrames },
];

/** Every server rebuilds conversations from spans, until the returned function is called. */
export function startRebuilding(db: Db): () => Promise<void> {
  return repeat(1000, async (signal) => {
    if (!isInBurst()) await forEachProject(db, (scope) => finishSettled(scope, signal));
    return false;
  });
}

/** A failure in one project does not hold up the others. */
export async function forEachProject(db: Db, run: Chore['run']): Promise<void> {
  for (const project of await listProjects(db)) await run({ db, project }).catch(reportFailure);
}

/**
 * Calls `step` until the returned function is called: again at once while it finds work, else after a pause.
 * Stopping waits for the step under way.
 */
export function repeat(
  pauseMs: number,
  step: (stopping: AbortSignal) => Promise<boolean>,
): () => Promise<void> {
  const stopping = new AbortController();
  const { signal } = stopping;
  const loop = (async () => {
    while (!signal.aborted) {
      const busy = await step(signal).catch(reportFailure);
      if (!busy) await pause(pauseMs, undefined, { signal }).catch(() => {});
    }
  })();
  return () => {
    stopping.abort();
    return loop;
  };
}

const reported = new Set<string>();

/** The same failure is told once a minute: a database that is down fails every step. */
export function reportFailure(error: unknown): void {
  if (error instanceof InterruptedError) return;
  const message = messageOf(error);
  if (reported.has(message)) return;
  reported.add(message);
  setTimeout(() => reported.delete(message), 60_000).unref();
  logFault('Background work failed, and will be tried again', error);
}
