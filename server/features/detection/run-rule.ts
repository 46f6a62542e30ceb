import type { Version } from '../../core/detector.js';
import type { Interaction } from '../../core/interaction.js';
import type { Judge } from '../../detectors/engine/judge.js';
import type { Db } from '../../platform/database/database.js';
import { chunks, type Scope } from '../../platform/database/scope.js';
import { batchSize } from '../../platform/review-priority.js';
import { eventLoopYielder, inBackground } from '../../platform/yield-event-loop.js';
import { selectInteractions, splitBySize } from '../revisions/index.js';
import { groupKeysOf } from './finding-groups.js';
import { judgeLarge } from './large-records.js';
import { BATCH } from './queries/batches.js';
import { insertResults, selectJudged, selectUnjudged } from './queries/results.js';
import { judgeOf } from './versions.js';

/** Ids, or the interactions by revision id where the caller has read them already. */
type Revisions = number[] | Map<number, Interaction>;

export interface RunOptions {
  /** By default, every current revision that has no result from the version. */
  revisions?: Revisions;
  onProgress?: (done: number, total: number) => void;
  /** Stops after the batch that passes this many milliseconds. A later run goes on from there. */
  budgetMs?: number;
}

/** `runDetector` for a version whose rule runs here. */
export async function runRule(scope: Scope, version: Version, options: RunOptions = {}): Promise<number> {
  const judge = judgeOf(version);
  if (!judge) return 0;
  const { db, project } = scope;
  const revisions = options.revisions ?? (await selectUnjudged(db, project.id, version.id));
  const ids = Array.isArray(revisions) ? revisions : [...revisions.keys()];
  const deadline = performance.now() + (options.budgetMs ?? Infinity);

  async function read(start: number) {
    const { small, large } = await splitBySize(db, ids.slice(start, start + BATCH));
    const [batch] = Array.isArray(revisions)
      ? await readUnjudged(db, [version], small)
      : [new Map(small.map((id) => [id, revisions.get(id)]))];
    return { batch: batch as Map<number, Interaction>, large };
  }

  // While one batch is judged, the database stores the batch before it and reads the next.
  let done = 0;
  let reading = read(0);
  let storing: Promise<unknown> = Promise.resolve();
  try {
    while (done < ids.length) {
      const { batch, large } = await reading;
      const through = (done = Math.min(ids.length, done + BATCH));
      reading = inBackground(read(through));
      const results = await judgeBatch(db, judge, batch);
      await storing;
      for (const revisionId of large) await judgeLarge(db, version, revisionId);
      storing = inBackground(
        store(db, version, results).then(() => options.onProgress?.(through, ids.length)),
      );
      if (performance.now() > deadline) break;
    }
  } finally {
    await Promise.allSettled([reading]);
    await storing;
  }
  return ids.length - done;
}

/** For each version, those of the revisions that it has no result for. Each revision is read once. */
export async function readUnjudged(
  db: Db,
  versions: Version[],
  revisionIds: number[],
): Promise<Map<number, Interaction>[]> {
  if (!revisionIds.length) return versions.map(() => new Map());
  const judged = await selectJudged(
    db,
    versions.map(({ id }) => id),
    revisionIds,
  );
  const lacks = (version: Version, revisionId: number) => !judged.get(version.id)?.has(revisionId);
  const revisions = await selectInteractions(
    db,
    revisionIds.filter((id) => versions.some((version) => lacks(version, id))),
  );
  return versions.map((version) => new Map(revisions.filter(([id]) => lacks(version, id))));
}

async function judgeBatch(db: Db, judge: Judge, revisions: Map<number, Interaction>) {
  const results = [];
  const yieldIfDue = eventLoopYielder({ db });
  for (const [revisionId, interaction] of revisions) {
    const result = judge(interaction);
    results.push({ revisionId, result, groupKeys: groupKeysOf(result, interaction) });
    await yieldIfDue();
  }
  return results;
}

async function store(
  db: Db,
  version: Version,
  results: Awaited<ReturnType<typeof judgeBatch>>,
): Promise<void> {
  for (const part of chunks(results, batchSize(BATCH))) await insertResults(db, version.id, part);
}
