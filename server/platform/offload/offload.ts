// Work whose time or memory depends on a record runs in helper processes, so that no request waits for it.
// They are not threads, because a thread that runs out of memory can abort the whole process.
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { getHeapStatistics } from 'node:v8';
import { Semaphore } from 'async-mutex';
import type { Tinypool, TinypoolChannel } from 'tinypool';
import { outcomeOf, valueOf } from './outcome.js';
import type { Answered, Asked, Job, Outcome, Tasks } from './tasks.js';

/** How many helpers one piece of bulk work keeps busy. One core is left to this process and the database. */
export const HELPERS = Math.max(1, Math.min(6, availableParallelism() - 1));
export const JUDGING_HEAP_MB = 512;
const OWN_HEAP_MB = Math.floor(getHeapStatistics().heap_size_limit / 2 ** 20);

/** Each has helpers of its own, so that one kind of work cannot hold up another. */
const POOLS = {
  judging: { size: HELPERS + 2, heapMb: JUDGING_HEAP_MB },
  requests: { size: HELPERS + 2, heapMb: OWN_HEAP_MB },
  // A helper stays with its file, however slowly that comes.
  files: { size: 16, heapMb: OWN_HEAP_MB },
};

/** The helper ended twice over the same task. It is taken to have run out of memory. */
export class HelperLost extends Error {}

interface Options {
  /** Ends the helper. */
  signal?: AbortSignal;
  /** Answers what the task asks. Such a task is not tried a second time. */
  answer?: (question: never) => Promise<unknown>;
}

const started = new Map<string, Promise<{ pool: Tinypool; places: Semaphore }>>();

async function start({ size, heapMb }: (typeof POOLS)['judging']) {
  const { Tinypool: Pool } = await import('tinypool');
  const pool = new Pool({
    filename: createRequire(import.meta.url).resolve('#tasks'),
    runtime: 'child_process',
    serialization: 'advanced',
    // Reading records makes much short-lived garbage. A small heap would be collected all the time.
    execArgv: [`--max-old-space-size=${heapMb}`, '--min-semi-space-size=16', '--initial-old-space-size=64'],
    minThreads: 0,
    maxThreads: size,
    idleTimeout: 60_000,
  });
  // The pool replaces a lost helper only for a new task, so none may wait in its own queue.
  pool.on('error', () => pool.cancelPendingTasks());
  return { pool, places: new Semaphore(size) };
}

function channelOf(answer: NonNullable<Options['answer']>): TinypoolChannel {
  let send: (message: Answered) => void;
  return {
    onMessage: (listener) => (send = listener),
    postMessage: ({ id, question }: Asked) =>
      void outcomeOf(() => answer(question as never)).then((outcome) => send({ id, outcome })),
  };
}

/** Runs a task in a helper. It throws what the task throws. */
export async function offload<Name extends keyof Tasks>(
  where: keyof typeof POOLS,
  name: Name,
  input: Parameters<Tasks[Name]>[0],
  { signal, answer }: Options = {},
): Promise<Awaited<ReturnType<Tasks[Name]>>> {
  const starting = started.get(where) ?? start(POOLS[where]);
  started.set(where, starting);
  const { pool, places } = await starting;
  // A helper may have been ended from outside, which says nothing about the task.
  for (let attempts = answer ? 1 : 2; attempts > 0; attempts--) {
    const outcome = await places.runExclusive(() =>
      pool
        .run({ name, input } satisfies Job, { signal, channel: answer && channelOf(answer) })
        .catch(() => {}),
    );
    if (outcome) return valueOf(outcome as Outcome) as Awaited<ReturnType<Tasks[Name]>>;
    signal?.throwIfAborted();
  }
  throw new HelperLost(`A record needs more than ${POOLS[where].heapMb} MB of memory.`);
}
