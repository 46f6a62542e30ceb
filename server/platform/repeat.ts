import { setTimeout as pause } from 'node:timers/promises';
import { InterruptedError, messageOf } from '../core/errors.js';
import { logFault } from './log.js';
import type { Service } from './shutdown.js';

/**
 * Calls `step` until it is stopped: again at once while it finds work, else after a pause.
 * Stopping waits for the step under way.
 */
export function repeat(pauseMs: number, step: (stopping: AbortSignal) => Promise<boolean>): Service {
  const stopping = new AbortController();
  const { signal } = stopping;
  const loop = (async () => {
    while (!signal.aborted) {
      const busy = await step(signal).catch(reportFailure);
      if (!busy) await pause(pauseMs, undefined, { signal }).catch(() => {});
    }
  })();
  return {
    stop() {
      stopping.abort();
      return loop;
    },
  };
}

const reported = new Set<string>();

/** Logs the same failure at most once a minute, because every step fails while the database is down. */
export function reportFailure(error: unknown): void {
  if (error instanceof InterruptedError) return;
  const message = messageOf(error);
  if (reported.has(message)) return;
  reported.add(message);
  setTimeout(() => reported.delete(message), 60_000).unref();
  logFault('Background work failed, and will be tried again', error);
}
