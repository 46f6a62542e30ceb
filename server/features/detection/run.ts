import type { Coverage, Version } from '../../core/detector.js';
import type { Interaction } from '../../core/interaction.js';
import { DEFAULT_QUESTION } from '../../core/names.js';
import type { Verdict } from '../../core/result.js';
import { BATCH, countWaiting } from './queries/batches.js';
import type { ResultCounts } from './queries/rates.js';
import { insertResults, selectJudged, selectUnjudged } from './queries/results.js';
import { selectInteractions } from '../revisions/queries/revisions.js';
import { batchSize } from '../../platform/review-priority.js';
import { canRun, judgeOf, listVersions, liveAndNewest } from './versions.js';
import { fileFindings } from './finding-groups.js';
import { summarise } from './day-summaries.js';
import { meanwhile, pacer } from '../../platform/yield-event-loop.js';
import { chunks, type Db, type Scope } from '../../platform/database/scope.js';

/** Each with its id. */
type Revisions = [number, Interaction][];

export interface RunOptions {
  onProgress?: (done: number, total: number) => void;
  /** Stops after the batch that passes this many milliseconds. A later run goes on from there. */
  budgetMs?: number;
}

/** How long one request computes results before it answers. The page offers to go on. */
export const IN_A_REQUEST: RunOptions = { budgetMs: 3000 };

/** Computes the results that the version lacks on current revisions. */
export async function runDetector(scope: Scope, version: Version, options: RunOptions = {}): Promise<void> {
  if (!judgeOf(version)) return;
  await runOn(scope, version, await selectUnjudged(scope.db, scope.project.id, version.id), options);
}

export async function runOn(scope: Scope, version: Version, revisionIds: number[], options: RunOptions = {}) {
  const batches = [...chunks(revisionIds, BATCH)];
  let done = 0;
  await runInBatches(scope, version, options, async () => {
    const batch = batches.shift();
    return (
      batch && {
        revisions: await selectInteractions(scope.db, batch),
        onStored: () => options.onProgress?.((done += batch.length), revisionIds.length),
      }
    );
  });
}

/** Judges what `read` gives until that is nothing. Meanwhile the database stores the batch before and reads the next. */
export async function runInBatches(
  { db }: Scope,
  version: Version,
  { budgetMs = Infinity }: RunOptions,
  read: () => Promise<{ revisions: Revisions; onStored: () => unknown } | undefined>,
): Promise<void> {
  if (!judgeOf(version)) return;
  const deadline = performance.now() + budgetMs;
  let reading = read();
  let storing: Promise<unknown> = Promise.resolve();
  try {
    for (let batch; (batch = await reading);) {
      const { revisions, onStored } = batch;
      reading = meanwhile(read());
      const results = await judgeAll(db, version, revisions);
      await storing;
      storing = meanwhile(storeAll(db, version, results).then(onStored));
      if (performance.now() > deadline) break;
    }
  } finally {
    await Promise.allSettled([reading]);
    await storing;
  }
}

/** Runs each version on the revisions that `missing` names, and returns how many its budget has left undone. */
export async function runUntilDone(
  scope: Scope,
  versions: Version[],
  missing: (version: Version) => Promise<number[]>,
  options?: RunOptions,
): Promise<number> {
  let left = 0;
  for (const version of versions.filter(canRun)) {
    const ids = await missing(version);
    await runOn(scope, version, ids, options);
    if (ids.length && options?.budgetMs !== undefined) left += (await missing(version)).length;
  }
  return left;
}

/** Reads each revision of a batch once, and returns for each version those that it has no result for. */
export async function readMissing(db: Db, versions: Version[], revisionIds: number[]): Promise<Revisions[]> {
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
  return versions.map((version) => revisions.filter(([id]) => lacks(version, id)));
}

/** Computes the results that these versions lack on one batch of revisions. */
export async function runMissing({ db }: Scope, versions: Version[], revisionIds: number[]): Promise<void> {
  const missing = await readMissing(db, versions, revisionIds);
  for (const [at, version] of versions.entries()) await judgeAndStore(db, version, missing[at] ?? []);
}

/**
 * Runs the main question's live and newest versions on revisions that have just been stored, so that an import
 * shows its verdicts at once. Workers run the other live versions, and these too if this process dies first.
 */
export async function runOnArrivals(scope: Scope, arrivals: Revisions): Promise<void> {
  if (!arrivals.length) return;
  const versions = (await listVersions(scope)).filter(({ question }) => question === DEFAULT_QUESTION);
  for (const version of liveAndNewest(versions)) {
    await judgeAndStore(scope.db, version, arrivals);
  }
}

async function judgeAndStore(db: Db, version: Version, revisions: Revisions): Promise<void> {
  await storeAll(db, version, await judgeAll(db, version, revisions));
}

async function storeAll(
  db: Db,
  version: Version,
  results: Awaited<ReturnType<typeof judgeAll>>,
): Promise<void> {
  for (const part of chunks(results, batchSize(BATCH))) await insertResults(db, version.id, part);
}

async function judgeAll(db: Db, version: Version, revisions: Revisions) {
  const judge = judgeOf(version);
  if (!judge) return [];
  const results = [];
  const turn = pacer({ db });
  for (const [revisionId, interaction] of revisions) {
    const result = judge(interaction);
    results.push({ revisionId, result, filed: fileFindings(result, interaction) });
    await turn();
  }
  return results;
}

/** Over current revisions. */
export async function verdictCounts(scope: Scope, version: Version): Promise<Record<Verdict, number>> {
  return verdictsIn((await summarise(scope, {}).results([version])).byVersion(version));
}

function verdictsIn({ judged, flagged, cleared, abstained, failed }: ResultCounts): Record<Verdict, number> {
  return {
    unsupported: flagged,
    supported: cleared,
    insufficient_evidence: abstained,
    no_claim: judged - flagged - cleared - abstained - failed,
    error: failed,
  };
}

/** How many interactions have a result from the version on their current revision. */
export async function coverageOf(scope: Scope, version: Version): Promise<Coverage> {
  return (await resultsSoFar(scope, version)).coverage;
}

/** The verdict counts and how far they go, from one reading. */
export async function resultsSoFar(scope: Scope, version: Version) {
  const waiting = (versionId: number | null) => countWaiting(scope.db, scope.project.id, versionId);
  // Asked first: a run that ends meanwhile must not look as if it had stopped short.
  const requested = await waiting(version.id);
  const arriving = version.live && (await waiting(null));
  const { interactions, erased, byVersion } = await summarise(scope, {}).results([version]);
  const own = byVersion(version);
  const coverage: Coverage = {
    version,
    runnable: canRun(version),
    running: requested ? 'on request' : arriving ? 'on arrivals' : undefined,
    judged: own.judged,
    // An erased interaction keeps its result, but can get none.
    total: interactions - erased + own.erased,
  };
  return { coverage, verdicts: verdictsIn(own) };
}
