import { isRemote, type Version } from '../../core/detector.js';
import type { Verdict } from '../../core/result.js';
import type { Scope } from '../../platform/database/scope.js';
import { summarise } from './day-summaries.js';
import { countWaiting } from './queries/batches.js';
import type { ResultCounts } from './queries/rates.js';
import { countRequested } from './queries/remote-queue.js';
import { unjudged } from './queries/results.js';
import { canRun } from './versions.js';

/** Counts the version's verdicts on current revisions, and the interactions that it has no result for. */
export async function verdictCounts(
  scope: Scope,
  version: Version,
): Promise<Record<Verdict | 'unjudged', number>> {
  const { interactions, sum } = await summarise(scope, {}).results([version]);
  const own = sum(version, (row) => !row.inherited);
  return { ...verdictsIn(own), unjudged: interactions - own.judged };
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

/** The coverage, read together with the verdict counts as the list and the rates have them. */
export async function resultsSoFar(scope: Scope, version: Version) {
  const waiting = (versionId: number | null) => countWaiting(scope.db, scope.project.id, versionId);
  // Read before the counts. Otherwise a run that ends between the two reads would look as if it had stopped
  // early.
  const requested = await (isRemote(version) ? countRequested(scope.db, version.id) : waiting(version.id));
  const arriving = version.live && !isRemote(version) && (await waiting(null));
  const { interactions, erased, sum } = await summarise(scope, {}).results([version]);
  const own = sum(version, (row) => !row.inherited);
  const coverage: Coverage = {
    version,
    runnable: canRun(version),
    running: requested ? 'on request' : arriving ? 'on new interactions' : undefined,
    requested,
    judged: own.judged,
    // An erased interaction keeps its result, but cannot get a new one.
    total: interactions - erased + own.erased,
  };
  return { coverage, verdicts: verdictsIn(sum(version, (row) => !row.arriving)) };
}

export async function lacksResults({ db, project }: Scope, version: Version): Promise<boolean> {
  return Boolean(await unjudged(db, project.id, version.id).select('r.id').limit(1).executeTakeFirst());
}

export interface Coverage {
  version: Version;
  runnable: boolean;
  /** Why workers are computing its results, if they are. Only a run on request can be cancelled. */
  running?: 'on request' | 'on new interactions';
  /** How many revisions a run on request has left. */
  requested: number;
  judged: number;
  total: number;
}

/** With steady traffic a few new interactions are always waiting, and a page must not keep reloading for them. */
export function isCaughtUp({ running, judged, total }: Coverage): boolean {
  return total - judged <= (running === 'on new interactions' ? total / 100 : 0);
}
