// Edits run in threads of their own, and not in the shared helpers, because each remembers how it judged its share.
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { InputError } from '../../core/errors.js';
import type { Result } from '../../core/result.js';
import type { Db } from '../../platform/database/database.js';
import { chunks } from '../../platform/database/scope.js';
import { selectDocuments } from '../revisions/index.js';
import type { Batch } from './thread.js';

const BATCH = 100;
const BATCH_LIMIT_MS = 20_000;
const IDLE_MS = 5 * 60_000;
/** How many characters of documents one thread caches. The rest are read again for each edit. */
const KEPT_LIMIT = 30_000_000;

/** A revision to judge. `key` is the same only for the same content. */
export interface Subject {
  revisionId: number;
  key: string;
}

class Thread {
  private running?: { worker: Worker; kept: Set<string>; size: number };
  private idle?: NodeJS.Timeout;
  private last: Promise<unknown> = Promise.resolve();

  /** Batches run in order of arrival, so that two people's edits both make progress. */
  judge(db: Db, source: string, subjects: Subject[], signal?: AbortSignal): Promise<Result[]> {
    const turn = this.last.then(() => (signal?.throwIfAborted(), this.run(db, source, subjects)));
    this.last = turn.catch(() => undefined);
    return turn;
  }

  private async run(db: Db, source: string, subjects: Subject[]): Promise<Result[]> {
    clearTimeout(this.idle);
    const running = (this.running ??= { worker: startWorker(), kept: new Set<string>(), size: 0 });
    try {
      const lacking = subjects.filter(({ key }) => !running.kept.has(key));
      const documents = await selectDocuments(
        db,
        lacking.map(({ revisionId }) => revisionId),
      );
      const items = subjects.map(({ revisionId, key }) => {
        const document = documents.get(revisionId);
        const keep = document !== undefined && running.size + document.length <= KEPT_LIMIT;
        if (keep) {
          running.size += document.length;
          running.kept.add(key);
        }
        return { key, document, keep };
      });
      running.worker.postMessage({ source, items } satisfies Batch);
      const [results] = await once(running.worker, 'message', {
        signal: AbortSignal.timeout(BATCH_LIMIT_MS),
      });
      this.idle = setTimeout(() => this.stop(), IDLE_MS).unref();
      return results as Result[];
    } catch (error) {
      this.stop();
      if ((error as Error).name !== 'AbortError') throw error;
      throw new InputError(
        `The trial of this edit was stopped: it took over ${BATCH_LIMIT_MS / 1000} seconds on ${subjects.length} interactions.`,
      );
    }
  }

  private stop(): void {
    void this.running?.worker.terminate();
    this.running = undefined;
  }
}

function startWorker(): Worker {
  // A thread cannot load TypeScript, so this names the compiled file, also under test.
  const root = dirname(createRequire(import.meta.url).resolve('#package'));
  const worker = new Worker(join(root, 'dist/server/features/workshop/thread.js'), { execArgv: [] });
  worker.unref();
  return worker;
}

const THREADS = Array.from({ length: Math.min(4, availableParallelism()) }, () => new Thread());

/** The rule's results by revision id. Nothing is stored. Once `signal` is aborted, no further batch starts. */
export async function judgeEdit(
  db: Db,
  source: string,
  subjects: Subject[],
  signal?: AbortSignal,
): Promise<Map<number, Result>> {
  const results = new Map<number, Result>();
  await Promise.all(
    THREADS.map(async (thread, index) => {
      // A revision always goes to the same thread, which remembers it.
      const share = subjects.filter(({ revisionId }) => revisionId % THREADS.length === index);
      for (const batch of chunks(share, BATCH)) {
        const judged = await thread.judge(db, source, batch, signal);
        batch.forEach(({ revisionId }, at) => results.set(revisionId, judged[at] as Result));
      }
    }),
  );
  return results;
}
