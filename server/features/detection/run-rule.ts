import { Mutex, Semaphore } from 'async-mutex';
import { isRemote, type Version } from '../../core/detector.js';
import { byWeight } from '../../core/lists.js';
import type { Result } from '../../core/result.js';
import { chunks, type Scope } from '../../platform/database/scope.js';
import { inParallel } from '../../platform/in-parallel.js';
import { OutOfMemory, HELPERS, JUDGING_HEAP_MB, offload } from '../../platform/offload/offload.js';
import { batchSize, waitForReviewers } from '../../platform/review-priority.js';
import { selectDocuments } from '../revisions/index.js';
import { BATCH } from './queries/batches.js';
import { insertRows, selectLacking, type Lacking } from './queries/results.js';
import { toResult, toRows, type ResultRow, type ResultRows } from './result-rows.js';
import type { Judging } from './tasks/judge-records.js';
import { overLimit } from './time-limit.js';
import { canRun } from './versions.js';

/** How much a helper gets at a time. */
const PART = { bytes: 1024 * 1024, results: 700 };
/** A run of more revisions than this leaves little for this process to do, and repays the start of one more helper. */
const LONG_RUN = 5000;
/** Only one larger record is in memory at a time. */
const larger = new Mutex();

export interface RunOptions {
  /** By default, every current revision that has no result from the version. */
  revisions?: number[];
  onProgress?: (done: number, total: number) => void;
  /** Begins no more work after this many milliseconds. A later run goes on from there. */
  budgetMs?: number;
}

function sourcesOf(versions: Version[]): Judging['sources'] {
  const local = versions.filter((version) => canRun(version) && !isRemote(version));
  return new Map(local.map(({ id, source }) => [id, source ?? '']));
}

/** Gives the wanted results in parts, with how many each has. */
async function* judge(
  where: 'judging' | 'checks',
  { sources, documents, wanted }: Judging,
  helpers = new Semaphore(1),
): AsyncGenerator<{ done: number; rows: ResultRows }> {
  for (let [from, most] = [0, wanted.length]; from < wanted.length;) {
    const next = wanted.slice(from, from + most);
    const needed = new Map(next.map(({ revisionId }) => [revisionId, documents.get(revisionId) ?? '']));
    let part;
    try {
      part = await helpers.runExclusive(() =>
        offload(where, 'judgeRecords', { sources, documents: needed, wanted: next }),
      );
    } catch (error) {
      if (!(error instanceof OutOfMemory)) throw error;
      // One by one, it shows which result takes the memory.
      most = 1;
      if (next.length > 1) continue;
      const result = overLimit(`${JUDGING_HEAP_MB} MB of memory`);
      part = { done: 1, rows: toRows(next.map((one) => ({ ...one, result }))) };
    }
    from += part.done;
    yield part;
  }
}

/** `runDetector` on the given revisions, for versions whose rules run here. Each revision is read once for all of them. */
export async function runRules(
  { db }: Scope,
  versions: Version[],
  { revisions = [], onProgress, budgetMs = Infinity }: RunOptions,
): Promise<number> {
  const sources = sourcesOf(versions);
  const versionIds = [...sources.keys()];
  if (!versionIds.length) return 0;
  const ids = [...new Set(revisions)];
  const deadline = performance.now() + budgetMs;
  const atOnce = HELPERS + Number(ids.length > LONG_RUN);
  const helpers = new Semaphore(atOnce);
  let done = 0;

  async function* parts() {
    let begun = false;
    for (const batch of chunks(ids, BATCH)) {
      const lacking = await selectLacking(db, versionIds, batch);
      done += batch.length - lacking.length;
      const least = PART.bytes / batchSize(PART.results);
      const weightOf = (one: Lacking) => Math.max(one.bytes, one.versionIds.length * least);
      for (const part of byWeight(lacking, weightOf, PART.bytes)) {
        if (begun && performance.now() > deadline) return;
        begun = true;
        yield part;
      }
    }
  }

  async function run(part: Lacking[]): Promise<void> {
    await waitForReviewers(db);
    const documents = await selectDocuments(
      db,
      part.map(({ revisionId }) => revisionId),
    );
    const wanted = part.flatMap(({ revisionId, versionIds: lacked }) =>
      documents.get(revisionId) ? lacked.map((versionId) => ({ revisionId, versionId })) : [],
    );
    let stored = 0;
    for await (const judged of judge('judging', { sources, documents, wanted }, helpers)) {
      await waitForReviewers(db);
      await insertRows(db, judged.rows);
      stored += judged.done;
      if (performance.now() > deadline) break;
    }
    done += part.length - new Set(wanted.slice(stored).map(({ revisionId }) => revisionId)).size;
    onProgress?.(done, ids.length);
  }

  // One more than there are helpers, so that none waits for the database.
  await inParallel(parts(), atOnce + 1, (part) =>
    (part[0]?.bytes ?? 0) > PART.bytes ? larger.runExclusive(() => run(part)) : run(part),
  );
  return ids.length - done;
}

/** The rules' results on one record, by version id. Nothing is stored. */
export async function tryRules(versions: Version[], document: string): Promise<Map<number, Result>> {
  const sources = sourcesOf(versions);
  const wanted = [...sources.keys()].map((versionId) => ({ versionId, revisionId: 0 }));
  const results = new Map<number, Result>();
  for await (const { rows } of judge('checks', { sources, documents: new Map([[0, document]]), wanted }))
    for (const row of JSON.parse(rows.results) as ResultRow[]) results.set(row.version_id, toResult(row));
  return results;
}
