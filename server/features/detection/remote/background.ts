// The calls that workers make: runs that were started on a page, and live traffic up to its daily cap.
import type { Version } from '../../../core/detector.js';
import { InputError } from '../../../core/errors.js';
import { versionName } from '../../../core/names.js';
import { count } from '../../../core/text.js';
import { DAY } from '../../../core/time.js';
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
  refundLiveCall,
  selectDueVersions,
  selectRemoteState,
  takeNext,
  updatePause,
  updateProblem,
} from '../queries/remote-queue.js';
import { listVersions } from '../versions.js';
import type { Limits } from './buyer.js';
import { loadJudge, type RemoteJudge } from './judge.js';
import { runRemote, type Spent } from './run.js';

const PAUSE_MS = 1000;
/** After a fault, live traffic waits at least this long. */
const REST_MS = 30_000;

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
  if (live && !version.live) return deleteQueued(db, versionId, { live });
  const { problem, stopped, waitMs } = await (live ? callForArrivals : callForRun)(
    scope,
    version,
    limits,
  ).catch((error: unknown): Outcome => {
    if (error instanceof InputError) return { problem: error.message, stopped: true };
    throw error;
  });
  if (!problem || limits.signal?.aborted) return;
  await updateProblem(db, version, problem);
  // What the cap or a fault has kept from the service is not run. It does not pile up as a bill for later.
  if (stopped) await deleteQueued(db, versionId, { live });
  if (waitMs === undefined) return;
  log.warn(
    { project: scope.project.name, detector: versionName(version) },
    'Calls to a remote detector failed',
  );
  if (live) await updatePause(db, version, Math.min(DAY, Math.max(REST_MS, waitMs)));
}

/** `waitMs` is present if the problem is the service's. */
type Outcome = Partial<Pick<Spent, 'problem' | 'stopped' | 'waitMs'>>;

async function callForRun(scope: Scope, version: Version, limits: Limits): Promise<Outcome> {
  let cancelled = false;
  // After Cancel, not even a retry is sent.
  const mayCall = async () => !(cancelled ||= !(await hasRequested(scope.db, version.id)));
  const spent = await callQueued(scope, await loadJudge(scope, version), false, { ...limits, mayCall });
  // The queue may hold a newer run by now.
  return cancelled ? {} : spent;
}

async function callForArrivals(scope: Scope, version: Version, limits: Limits): Promise<Outcome> {
  const [{ db }, judge] = [scope, await loadJudge(scope, version)];
  const cap = judge.rule.options.live.daily_cap;
  const capped = { problem: `The daily cap of ${count(cap, 'call')} was reached.`, stopped: true };
  if ((await selectRemoteState(db, version)).liveCallsToday >= cap) return capped;
  const spent = await callQueued(scope, judge, true, {
    ...limits,
    mayCall: () => countLiveCall(db, version, cap),
    onTurnedAway: () => refundLiveCall(db, version),
  });
  return spent.stopped && !spent.problem ? capped : spent;
}

function callQueued(scope: Scope, judge: RemoteJudge, live: boolean, limits: Limits): Promise<Spent> {
  const [{ db }, { id: versionId }] = [scope, judge.version as Version];
  const underWay = new Set<number>();
  async function* queued() {
    for (let row; (row = await takeNext(db, versionId, live));) {
      if (!row.wanted) await deleteQueued(db, versionId, { revisionId: row.id });
      else if (row.ready && !underWay.has(row.id)) {
        underWay.add(row.id);
        yield row.id;
      }
    }
  }
  return runRemote(scope, judge, queued(), {
    ...limits,
    async onTried(revisionId, result) {
      if (result || !limits.signal?.aborted) await deleteQueued(db, versionId, { revisionId });
      underWay.delete(revisionId);
    },
  });
}
