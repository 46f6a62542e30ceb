import type { Coverage, Version } from '../model/detector.js';
import type { Interaction } from '../model/interaction.js';
import { DEFAULT_QUESTION } from '../model/names.js';
import type { Verdict } from '../model/result.js';
import { BATCH, countWaiting } from '../store/batches.js';
import { insertResults, selectJudged, selectUnjudged } from '../store/results.js';
import { selectInteractions } from '../store/revisions.js';
import { canRun, judgeOf, listVersions, liveAndNewest } from './detectors.js';
import { fileFindings } from './monitor/filing.js';
import { summarise } from './monitor/summaries.js';
import { pacer } from './pacer.js';
import { chunks, type Scope } from './scope.js';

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
  if (!judgeOf(version)) return;
  const deadline = performance.now() + (options.budgetMs ?? Infinity);
  let done = 0;
  for (const batch of chunks(revisionIds, BATCH)) {
    await judgeAndStore(scope, version, await selectInteractions(scope.db, batch));
    options.onProgress?.((done += batch.length), revisionIds.length);
    if (performance.now() > deadline) return;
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

/** Computes the results that these versions lack on one batch of revisions, reading each revision once. */
export async function runMissing(scope: Scope, versions: Version[], revisionIds: number[]): Promise<void> {
  const judged = await selectJudged(
    scope.db,
    versions.map(({ id }) => id),
    revisionIds,
  );
  const lacks = (version: Version, revisionId: number) => !judged.get(version.id)?.has(revisionId);
  const revisions = await selectInteractions(
    scope.db,
    revisionIds.filter((id) => versions.some((version) => lacks(version, id))),
  );
  for (const version of versions) {
    await judgeAndStore(
      scope,
      version,
      revisions.filter(([id]) => lacks(version, id)),
    );
  }
}

/**
 * Runs the main question's live and newest versions on revisions that have just been stored, so that an import
 * shows its verdicts at once. Workers run the other live versions, and these too if this process dies first.
 */
export async function runOnArrivals(scope: Scope, arrivals: [number, Interaction][]): Promise<void> {
  if (!arrivals.length) return;
  const versions = (await listVersions(scope)).filter(({ question }) => question === DEFAULT_QUESTION);
  for (const version of liveAndNewest(versions)) {
    await judgeAndStore(scope, version, arrivals);
  }
}

async function judgeAndStore(
  { db }: Scope,
  version: Version,
  revisions: [number, Interaction][],
): Promise<void> {
  const judge = judgeOf(version);
  if (!judge) return;
  const results = [];
  const turn = pacer({ db });
  for (const [revisionId, interaction] of revisions) {
    const result = judge(interaction);
    results.push({ revisionId, result, filed: fileFindings(result, interaction) });
    await turn();
  }
  await insertResults(db, version.id, results);
}

/** Over current revisions. */
export async function verdictCounts(scope: Scope, version: Version): Promise<Record<Verdict, number>> {
  const { judged, flagged, cleared, abstained, failed } = (
    await summarise(scope, {}).results([version])
  ).byVersion(version);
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
  const waiting = (versionId: number | null) => countWaiting(scope.db, scope.project.id, versionId);
  // Asked first: a run that ends meanwhile must not look as if it had stopped short.
  const requested = await waiting(version.id);
  const arriving = version.live && (await waiting(null));
  const { interactions, erased, byVersion } = await summarise(scope, {}).results([version]);
  const own = byVersion(version);
  return {
    version,
    runnable: canRun(version),
    running: requested ? 'on request' : arriving ? 'on arrivals' : undefined,
    judged: own.judged,
    // An erased interaction keeps its result, but can get none.
    total: interactions - erased + own.erased,
  };
}
