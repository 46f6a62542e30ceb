import type { Version } from '../../core/detector.js';
import type { Scope } from '../../platform/database/scope.js';
import { canRun, copyResults, runDetector, type RunOptions } from '../detection/index.js';

/**
 * Gives the revisions the results that they lack, and returns how many the budget has left undone. A rule can read
 * more than the evidence, so it judges each revision itself. Only a version on older logic, which cannot, falls back
 * on its result for the same evidence. An outside detector's results have been copied already.
 */
export async function fillResults(scope: Scope, version: Version, revisions: number[], run?: RunOptions) {
  if (version.kind && !canRun(version)) await copyResults(scope.db, [version.id], revisions);
  return runDetector(scope, version, { ...run, revisions });
}
