// Work whose time or memory depends on a record runs in helper processes, so that no request waits for it.
// They are not threads, because a thread that runs out of memory can abort the whole process.
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { getHeapStatistics } from 'node:v8';
import { Semaphore } from 'async-mutex';
import type { Tinypool, TinypoolChannel } from 'tinypool';
import { InputError, UnavailableError } from '../../core/errors.js';
import { outcomeOf, valueOf } from './outcome.js';
import { BULK, type Answered, type Asked, type Job, type Outcome, type Tasks } from './tasks.js';

/** How many helpers one piece of bulk work keeps busy. One core is left to this process and the database. */
export const HELPERS = Math.max(1, Math.min(6, availableParallelism() - 1));
export const JUDGING_HEAP_MB = 512;
const OWN_HEAP_MB = Math.floor(getHeapStatistics().heap_size_limit / 2 ** 20);

/** Each has helpers of its own, so that one kind of work cannot hold up another. */
const POOLS = {
  // Users' rules: on stored records, and on one that a request waits for.
  judging: { size: HELPERS + 2, heapMb: JUDGING_HEAP_MB, bulk: true },
  checks: { size: HELPERS + 2, heapMb: JUDGING_HEAP_MB },
  // Spans and pages.
  requests: { size: HELPERS + 2, heapMb: OWN_HEAP_MB },
  // Imports. A helper stays with a stream however slowly that comes, so small files that are there have their own.
  files: { size: HELPERS + 1, heapMb: OWN_HEAP_MB },
  streams: { size: 16, heapMb: OWN_HEAP_MB, bulk: true },
};

/** The signals with which V8 ends a process that asks for too much. */
const ABORTS: unknown[] = ['SIGABRT', 'SIGTRAP', 'SIGILL'];

export class OutOfMemory extends InputError {}

interface Options {
  /** Ends the helper. */
  signal?: AbortSignal;
  /** Answers what the task asks. Such a task is not tried a second time. */
  answer?: (question: never) => Promise<unknown>;
}

class Pool {
  readonly places: Semaphore;
  /** How many of its helpers have run out of memory. */
  aborts = 0;
  private readonly helpers: Promise<Tinypool>;
  private readonly watched = new WeakSet<object>();

  constructor({ size, heapMb, bulk }: { size: number; heapMb: number; bulk?: boolean }) {
    this.places = new Semaphore(size);
    this.helpers = import('tinypool').then(({ Tinypool }) => {
      const helpers = new Tinypool({
        filename: createRequire(import.meta.url).resolve('#tasks'),
        runtime: 'child_process',
        serialization: 'advanced',
        // Reading records makes much short-lived garbage. A small heap would be collected all the time.
        execArgv: [
          `--max-old-space-size=${heapMb}`,
          '--min-semi-space-size=16',
          '--initial-old-space-size=64',
        ],
        argv: bulk ? [BULK] : [],
        minThreads: 0,
        maxThreads: size,
        idleTimeout: 60_000,
      });
      // Tinypool replaces a lost helper only for a new task, so none may wait in its own queue.
      return helpers.on('error', () => helpers.cancelPendingTasks());
    });
  }

  /** Gives nothing if the helper ended. */
  async run(job: Job, { signal, answer }: Options): Promise<Outcome | undefined> {
    const helpers = await this.helpers;
    const running = helpers.run(job, { signal, channel: answer && channelOf(answer) });
    for (const helper of helpers.threads.filter((one) => !this.watched.has(one))) {
      this.watched.add(helper);
      helper.once('exit', (code, ending) => (this.aborts += Number(code === 134 || ABORTS.includes(ending))));
    }
    return running.catch(() => undefined) as Promise<Outcome | undefined>;
  }
}

const pools = new Map<string, Pool>();

function channelOf(answer: NonNullable<Options['answer']>): TinypoolChannel {
  let send: (message: Answered) => void;
  return {
    onMessage: (listener) => (send = listener),
    postMessage: ({ id, question }: Asked) =>
      void outcomeOf(() => answer(question as never)).then((outcome) => send({ id, outcome })),
  };
}

type Output<Name extends keyof Tasks> = Awaited<ReturnType<Tasks[Name]>>;

/** Runs a task in a helper. It throws what the task throws. */
export function offload<Name extends keyof Tasks>(
  where: keyof typeof POOLS,
  name: Name,
  input: Parameters<Tasks[Name]>[0],
  options: Options = {},
): Promise<Output<Name>> {
  const pool = pools.get(where) ?? new Pool(POOLS[where]);
  pools.set(where, pool);
  return pool.places.runExclusive(async (): Promise<Output<Name>> => {
    for (let attempts = options.answer ? 1 : 2; attempts > 0; attempts--) {
      const { aborts } = pool;
      const outcome = await pool.run({ name, input }, options);
      if (outcome) return valueOf(outcome) as Output<Name>;
      options.signal?.throwIfAborted();
      if (pool.aborts > aborts)
        throw new OutOfMemory(`A record needs more than ${POOLS[where].heapMb} MB of memory.`);
    }
    // That says nothing about the record, so nothing may be stored for it.
    throw new UnavailableError(
      'A helper process was ended from outside, as happens when the machine is short of memory. Try again.',
    );
  });
}
