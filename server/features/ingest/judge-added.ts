import { DEFAULT_QUESTION } from '../../core/names.js';
import type { Scope } from '../../platform/database/scope.js';
import { listVersions, liveAndNewest, runDetectors } from '../detection/index.js';

/**
 * Runs the main question's live and newest versions on revisions that have just been stored, so that an import
 * shows its verdicts at once. Workers run the other live versions, and these too if this process dies first.
 */
export async function judgeAdded(scope: Scope, added: number[]): Promise<void> {
  if (!added.length) return;
  const versions = (await listVersions(scope)).filter(
    ({ question, off }) => question === DEFAULT_QUESTION && !off,
  );
  await runDetectors(scope, liveAndNewest(versions), added);
}
