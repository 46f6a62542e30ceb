// A rule can take any time, as a CEL expression with nested loops does. Past its limit the verdict is `error`.
import { createContext, Script } from 'node:vm';
import type { Result } from '../../core/result.js';
import { errorResult, type Judge } from '../../detectors/engine/judge.js';

/** For one detector on a record of so many bytes. */
export function secondsFor(bytes: number): number {
  return 5 + Math.floor(bytes / 250_000);
}

export function overLimit(limit: string): Result {
  return errorResult(`this record needs more than ${limit}`);
}

let sandbox: { script: Script; context: { work?: () => void } } | undefined;

/**
 * Returns false if `work` had to be stopped. It is the processor's time that counts, so `work` is started again where
 * a busy machine gave it too little.
 */
export function finishesWithin(seconds: number, work: () => void): boolean {
  const { script, context } = (sandbox ??= { script: new Script('work()'), context: createContext() });
  for (let timeout = seconds * 1000; ; timeout *= 2) {
    const before = process.cpuUsage();
    try {
      script.runInContext(Object.assign(context, { work }), { timeout });
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      if (process.cpuUsage(before).user / 1e6 > seconds * 0.7) return false;
    } finally {
      delete context.work;
    }
  }
}

export function withTimeLimit(judge: Judge): Judge {
  return (interaction) => {
    const seconds = secondsFor(JSON.stringify(interaction).length);
    let result = overLimit(`${seconds} seconds`);
    finishesWithin(seconds, () => (result = judge(interaction)));
    return result;
  };
}
