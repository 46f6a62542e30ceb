// Detector runs are stored as batches, so that workers can share them and a crash loses none.
import { isRemote, type Version } from '../../core/detector.js';
import type { RemoteOptions } from '../../detectors/remote/kinds.js';
import type { Db } from '../../platform/database/database.js';
import { lockProject } from '../../platform/database/projects.js';
import { atomically, type Scope } from '../../platform/database/scope.js';
import { deleteBatch, deleteRun, insertRun, selectBatch, selectLastBatchId } from './queries/batches.js';
import { deleteQueued, insertArrivals } from './queries/remote-queue.js';
import { selectUnjudged } from './queries/results.js';
import { runDetector, runDetectors, type RunOptions } from './run.js';
import { canRun, listVersions, ruleOf } from './versions.js';

/**
 * Queues the version's missing results for the workers, and also computes them here, newest first, until all
 * are stored or the time budget is spent. It never waits for a worker, so it finishes even if there is none
 * or one dies.
 */
export async function startRun(scope: Scope, version: Version, options: RunOptions = {}): Promise<void> {
  if (!canRun(version)) return;
  const { db, project } = scope;
  const lastBatch = await atomically(scope, async (inner) => {
    await lockProject(inner.db, project.id, 'detectors');
    await insertRun(inner.db, project.id, version.id);
    return selectLastBatchId(inner.db, version.id);
  });
  const revisions = (await selectUnjudged(db, project.id, version.id)).reverse();
  const left = await runDetector(scope, version, { ...options, revisions });
  // Batches that were added meanwhile may hold newer revisions.
  if (!left) await deleteRun(db, version.id, lastBatch);
  // Without a budget the caller is promised every result, also on what has been imported meanwhile.
  if (options.budgetMs === undefined) await runDetector(scope, version, options);
}

/** Keeps the results so far. A later run continues from them. */
export async function cancelRun({ db }: Scope, version: Version): Promise<void> {
  await deleteRun(db, version.id);
  await deleteQueued(db, version.id, { live: false });
}

/** A worker's job. The batch is deleted only after its results are stored, and a result is never stored twice. */
export async function workOnBatch(db: Db, job: string): Promise<void> {
  const batch = await selectBatch(db, job);
  if (!batch) return;
  const scope = { db, project: { id: batch.project_id, name: batch.project } };
  // The lock ensures that a promotion either is visible here, or comes later and includes these revisions in
  // its own run.
  const versions = await atomically(scope, async (inner) => {
    await lockProject(inner.db, batch.project_id, 'detectors');
    return listVersions(inner);
  });
  const wanted = versions.filter(({ id, live }) => (batch.version_id ? id === batch.version_id : live));
  await runDetectors(scope, wanted, batch.revisionIds);
  for (const version of wanted.filter(isRemote)) {
    const options = ruleOf(version)?.options as RemoteOptions | undefined;
    if (options && !batch.version_id)
      await insertArrivals(db, version, options.live.share, batch.revisionIds);
  }
  await deleteBatch(db, batch.id);
}
