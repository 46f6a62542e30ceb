import { isRemote, type Version } from '../../../core/detector.js';
import type { LlmOptions } from '../../../detectors/remote/kinds.js';
import type { Scope } from '../../../platform/database/scope.js';
import { selectJudgedByOthers } from '../queries/results.js';
import type { RunOptions } from '../run-rule.js';
import { canRun, listVersions, ruleOf } from '../versions.js';
import { fromStore } from './buyer.js';
import { judgeRevision, loadJudge } from './judge.js';

/** The same for versions that send the same requests. */
function requestsOf(version: Version): string | undefined {
  const rule = isRemote(version) ? ruleOf(version) : undefined;
  if (!rule) return undefined;
  const { model, prompt, temperature, reasoning_effort, endpoint } = rule.options as Partial<LlmOptions> & {
    endpoint?: string;
  };
  return JSON.stringify([
    rule.name,
    model,
    prompt,
    temperature,
    reasoning_effort,
    endpoint,
    endpoint && rule.description,
  ]);
}

/**
 * Gives a remote version its results on the evidence that it, or a version with the same requests, has judged. It
 * calls nothing. It leaves other revisions alone even where `only_if` would settle them, because figures from those
 * alone would be slanted. Returns how many the budget has left undone.
 */
export async function reuseReplies(scope: Scope, version: Version, options: RunOptions): Promise<number> {
  const { revisions: among, budgetMs = Infinity } = options;
  if (!canRun(version) || among?.length === 0) return 0;
  const own = requestsOf(version);
  const alike = (await listVersions(scope)).filter((other) => requestsOf(other) === own).map(({ id }) => id);
  const ids = await selectJudgedByOthers(scope.db, version.id, alike, among);
  if (!ids.length) return 0;
  const [judge, deadline] = [await loadJudge(scope, version), performance.now() + budgetMs];
  for (const [done, id] of ids.entries()) {
    if (performance.now() > deadline) return ids.length - done;
    await judgeRevision(scope, judge, id, fromStore(scope));
  }
  return 0;
}
