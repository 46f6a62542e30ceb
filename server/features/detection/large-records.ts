// A large record is judged alone, in another process, so that it cannot take the server's memory or time.
import { createRequire } from 'node:module';
import { Mutex } from 'async-mutex';
import type { Tinypool } from 'tinypool';
import type { Version } from '../../core/detector.js';
import { errorResult } from '../../detectors/engine/judge.js';
import type { Db } from '../../platform/database/database.js';
import { selectDocuments } from '../revisions/index.js';
import type { Judged, Task } from './judge-process.js';
import { insertResults, selectScores } from './queries/results.js';

const HEAP_MB = 512;
const LIMIT_SECONDS = 60;
/** The process may have been ended from outside, which says nothing about the record. */
const ATTEMPTS = 2;

let pool: Tinypool | undefined;
/** Only one large record is in memory at a time, and its time starts with its turn. */
const turns = new Mutex();

/** Stores the version's result, unless there is one. A record that passes the limits gets the verdict `error`. */
export function judgeLarge(db: Db, version: Version, revisionId: number): Promise<void> {
  return turns.runExclusive(async () => {
    if ((await selectScores(db, version.id, [revisionId])).size) return;
    const document = (await selectDocuments(db, [revisionId])).get(revisionId);
    if (!document || version.source === null) return;
    const judged = await judgeApart({ source: version.source, document });
    await insertResults(db, version.id, [{ revisionId, ...judged }]);
  });
}

async function startPool(): Promise<Tinypool> {
  // Few commands ever meet a large record.
  const { Tinypool: Pool } = await import('tinypool');
  const started = new Pool({
    filename: createRequire(import.meta.url).resolve('#judge-process'),
    // A thread that runs out of memory can still abort the whole process.
    runtime: 'child_process',
    execArgv: [`--max-old-space-size=${HEAP_MB}`],
    minThreads: 0,
    maxThreads: 1,
    idleTimeout: 5000,
  });
  // A process that ends while it is idle is replaced when the next record comes.
  return started.on('error', () => {});
}

async function judgeApart(task: Task): Promise<Judged> {
  pool ??= await startPool();
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const signal = AbortSignal.timeout(LIMIT_SECONDS * 1000);
    const judged = (await pool.run(task, { signal }).catch(() => undefined)) as Judged | undefined;
    if (judged) return judged;
    if (signal.aborted) return setAside(`${LIMIT_SECONDS} seconds`);
  }
  return setAside(`${HEAP_MB} MB of memory`);
}

function setAside(limit: string): Judged {
  return { result: errorResult(`this record needs more than ${limit}`), groupKeys: [] };
}
