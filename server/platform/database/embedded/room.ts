// Postgres ends itself when its log cannot grow, and cannot start again until it can. So writing stops a little earlier.
import { statfsSync } from 'node:fs';

/** A new file of the log, and what a batch or a checkpoint writes. */
const RESERVE_BYTES = 48 * 1024 * 1024;

export function freeBytes(folder: string): number {
  const { bavail, bsize, blocks } = statfsSync(folder);
  // Some network and virtual file systems give no sizes.
  return blocks ? bavail * bsize : Infinity;
}

export const isNearlyFull = (folder: string) => freeBytes(folder) < RESERVE_BYTES;

const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS] = [1000, 60_000];

/** Each start of the engine takes a second of a core, so one that failed is repeated ever less often. */
export class Restarts {
  private last?: { error: unknown; until: number; pauseMs: number; free: number };

  constructor(private readonly free: () => number) {}

  /** Throws the last failure, unless its pause is over or space has been freed since. */
  async attempt<T>(start: () => Promise<T>): Promise<T> {
    const { last, free } = this;
    if (last && performance.now() < last.until && free() < last.free + RESERVE_BYTES) throw last.error;
    try {
      const started = await start();
      this.last = undefined;
      return started;
    } catch (error) {
      const pauseMs = last ? Math.min(2 * last.pauseMs, LONGEST_PAUSE_MS) : FIRST_PAUSE_MS;
      this.last = { error, pauseMs, until: performance.now() + pauseMs, free: free() };
      throw error;
    }
  }
}
