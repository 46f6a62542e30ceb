// The calls that workers make: runs that were started on a page, and live traffic up to its daily cap.
import type { Version } from '../../../core/detector.js';
import { InputError } from '../../../core/errors.js';
import { versionName } from '../../../core/names.js';
import { count } from '../../../core/text.js';
import { audit } from '../../../platform/audit.js';
import type { Db } from '../../../platform/database/database.js';
import { atomically, type Scope } from '../../../platform/database/scope.js';
import { log } from '../../../platform/log.js';
import { repeat, reportFailure } from '../../../platform/repeat.js';
import type { Service } from '../../../platform/shutdown.js';
import {
  countLiveCall,
  deleteQueued,
  hasRequested,
  insertRequested,
  selectDueVersions,
  takeNext,
  updateProblem,
} from '../queries/remote-queue.js';
import { listVersions } from '../versions.js';
import type { Limits } from './buyer.js';
import { loadJudge } from './judge.js';
import { runRemote } from './run.js';

const PAUSE_MS = 1000;

export function requestRun(scope: Scope, version: Version, revisionIds: number[]): Promise<void> {
  return atomically(scope, async (inner) => {
    await insertRequested(inner.db, version.id, revisionIds);
    await updateProblem(inner.db, version, null);
    await audit(
      inner,
      'started a run of',
      `${versionName(version)} on ${count(revisionIds.length, 'interaction')}`,
    );
  });
}

/** Serves each version's queues side by side, so that a long run holds up nothing else. */
export function startRemoteCalls(db: Db, cutOff: AbortSignal): Service {
  const serving = new Map<string, Promise<unknown>>();
  const loop = repeat(PAUSE_MS, async (signal) => {
    for (const { project, versionId, live } of await selectDueVersions(db)) {
      const queue = `${versionId} ${live}`;
      if (serving.has(queue)) continue;
      const served = serve({ db, project }, versionId, live, { signal, cutOff }).catch(reportFailure);
      serving.set(
        queue,
        served.finally(() => serving.delete(queue)),
      );
    }
    return false;
  });
  return {
    async stop() {
      await loop.stop();
      await Promise.all(serving.values());
    },
  };
}

async function serve(scope: Scope, versionId: number, live: boolean, limits: Limits): Promise<void> {
  const { db } = scope;
  const version = (await listVersions(scope)).find(({ id }) => id === versionId) as Version;
  const { problem, stopped } =
    live && !version.live
      ? { problem: undefined, stopped: true }
      : await callQueued(scope, version, live, limits).catch((error: unknown) => {
          if (error instanceof InputError) return { problem: error.message, stopped: true };
          throw error;
        });
  if (limits.signal?.aborted) return;
  if (problem) {
    await updateProblem(db, version, problem);
    log.warn(
      { project: scope.project.name, detector: versionName(version) },
      'Calls to a remote detector failed',
    );
  }
  // What the cap or a fault has kept from the service is not run. It does not pile up as a bill for later.
  if (stopped) await deleteQueued(db, versionId, { live });
}

async function callQueued(scope: Scope, version: Version, live: boolean, limits: Limits) {
  const { db } = scope;
  const judge = await loadJudge(scope, version);
  const underWay = new Set<number>();
  async function* queued() {
    for (let row; (row = await takeNext(db, version.id, live));) {
      if (!row.wanted) await deleteQueued(db, version.id, { revisionId: row.id });
      else if (row.ready && !underWay.has(row.id)) yield (underWay.add(row.id), row.id);
    }
  }
  return runRemote(scope, judge, queued(), {
    ...limits,
    // After Cancel, not even a retry is sent.
    mayCall: () =>
      live ? countLiveCall(db, version, judge.rule.options.live.daily_cap) : hasRequested(db, version.id),
    async onTried(revisionId, result) {
      if (result || !limits.signal?.aborted) await deleteQueued(db, version.id, { revisionId });
      underWay.delete(revisionId);
    },
  });
}
