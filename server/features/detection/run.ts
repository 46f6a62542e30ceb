import { isRemote, type Version } from '../../core/detector.js';
import type { Scope } from '../../platform/database/scope.js';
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
export function runDetector(scope: Scope, version: Version, options: RunOptions = {}): Promise<number> {
  return isRemote(version) ? reuseReplies(scope, version, options) : runRules(scope, [version], options);
}

/** The same for several versions, whose rules share one reading of each revision. */
export async function runDetectors(scope: Scope, versions: Version[], revisions: number[]): Promise<void> {
  await runRules(scope, versions, { revisions });
  for (const version of versions.filter(isRemote)) await reuseReplies(scope, version, { revisions });
}
