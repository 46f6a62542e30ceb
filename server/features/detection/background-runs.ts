// Runs that are stored, so that workers share them and a crash loses none.
import type { Version } from '../../core/detector.js';
import {
  countWaiting,
  deleteBatch,
  deleteRun,
  insertRun,
  selectBatch,
  selectLastBatch,
} from './queries/batches.js';
import { lockProject } from '../../platform/database/projects.js';
import { canRun, listVersions } from './versions.js';
import { readMissing, runDetector, runInBatches, runMissing, type RunOptions } from './run.js';
import { atomically, type Db, type Scope } from '../../platform/database/scope.js';

/**
 * Offers the version's missing results to the workers, and joins in from the other end until all are there or
 * the budget is spent. It waits for nobody, so it finishes whether or not there are workers, and if they die.
 */
export async function runShared(scope: Scope, version: Version, options: RunOptions = {}): Promise<void> {
  if (!canRun(version)) return;
  const { db, project } = scope;
  await atomically(scope, async (inner) => {
    await lockProject(inner.db, project.id, 'detectors');
    await insertRun(inner.db, project.id, version.id);
  });
  const waiting = () => countWaiting(db, project.id, version.id);
  const total = await waiting();
  let before: number | undefined;
  await runInBatches(scope, version, options, async () => {
    const batch = await selectLastBatch(db, version.id, before);
    if (!batch) return undefined;
    before = batch.id;
    const [revisions = []] = await readMissing(db, [version], batch.revisionIds);
    return {
      revisions,
      async onStored() {
        await deleteBatch(db, batch.id);
        options.onProgress?.(Math.max(0, total - (await waiting())), total);
      },
    };
  });
  // Whoever waits for the end is promised every result, even if the workers' share was cancelled.
  if (options.budgetMs === undefined) await runDetector(scope, version, options);
}

/** The results so far stay, and a later run goes on from them. */
export function cancelRun({ db }: Scope, version: Version): Promise<void> {
  return deleteRun(db, version.id);
}

/** A worker's job. The batch goes only after its results are stored, and a result is never stored twice. */
export async function runBatch(db: Db, job: string): Promise<void> {
  const batch = await selectBatch(db, job);
  if (!batch) return;
  const scope = { db, project: { id: batch.project_id, name: batch.project } };
  // Under the lock, a promotion has either happened, or will find these revisions among those it must run on.
  const versions = await atomically(scope, async (inner) => {
    await lockProject(inner.db, batch.project_id, 'detectors');
    return listVersions(inner);
  });
  const wanted = versions.filter(({ id, live }) => (batch.version_id ? id === batch.version_id : live));
  await runMissing(scope, wanted, batch.revisionIds);
  await deleteBatch(db, batch.id);
}
