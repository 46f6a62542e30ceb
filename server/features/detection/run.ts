import { isRemote, type Version } from '../../core/detector.js';
import type { Scope } from '../../platform/database/scope.js';
import { coverageOf } from './coverage.js';
import { selectUnjudged } from './queries/results.js';
import { reuseReplies } from './remote/reuse.js';
import { runRules, type RunOptions } from './run-rule.js';

export type { RunOptions };

/** How long one request computes results before it answers. The page offers to go on. */
export const IN_A_REQUEST: RunOptions = { budgetMs: 3000 };

/**
 * Gives the revisions every result that costs nothing, and stores them. A remote version gets only those that are
 * paid for already: `runRemote` is what calls out. A result that is stored stays, so a run is safe to repeat.
 * Returns how many revisions the budget has left undone.
 */
export async function runDetector(scope: Scope, version: Version, options: RunOptions = {}): Promise<number> {
  if (isRemote(version)) return reuseReplies(scope, version, options);
  if (options.revisions) return runRules(scope, [version], options);
  // The counts are mostly summarised already, whereas finding what lacks a result reads the whole project.
  const { judged, total, runnable } = await coverageOf(scope, version);
  if (!runnable || judged >= total) return 0;
  return runRules(scope, [version], {
    ...options,
    revisions: await selectUnjudged(scope.db, scope.project.id, version.id),
  });
}

/** The same for several versions, whose rules share one reading of each revision. */
export async function runDetectors(scope: Scope, versions: Version[], revisions: number[]): Promise<void> {
  await runRules(scope, versions, { revisions });
  for (const version of versions.filter(isRemote)) await reuseReplies(scope, version, { revisions });
}
