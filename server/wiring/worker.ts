import { messageOf } from '../core/errors.js';
import type { OutboundSettings } from '../platform/outbound-settings.js';
import { gatherArrivals, selectNextBatches } from '../features/detection/queries/batches.js';
import { until } from '../platform/database/database.js';
import { openJobs, type Jobs, type QueueSettings } from '../platform/database/jobs.js';
import { checkAlerts } from '../features/alerts/check.js';
import { ATTEMPTS, deliver, dueDeliveries } from '../features/alerts/webhooks.js';
import { CHORES, forEachProject, repeat, reportFailure } from './scheduled-jobs.js';
import { exportMetrics } from '../features/monitoring/metrics.js';
import { IN_A_REQUEST } from '../features/detection/run.js';
import { runBatch } from '../features/detection/background-runs.js';
import type { Db } from '../platform/database/scope.js';

const PAUSE_MS = 1000;
/** How long a shutdown waits for the jobs under way. Each is safe to repeat. */
const GRACE_MS = 5000;

/** One queue, which a worker serves one job at a time. */
interface Lane {
  queue: QueueSettings;
  /** Sends a job for the work that is due. Any worker may, any number of times: no job is sent twice. */
  offer(jobs: Jobs): Promise<unknown>;
  work(job: { id: string; data: unknown }): Promise<unknown>;
}

function lanesOf(root: Db, outbound: OutboundSettings, cut: AbortSignal): Lane[] {
  const db = until(root, cut);
  const { webhooks, otlpMetrics } = outbound;
  const watch = () => forEachProject(db, (scope) => checkAlerts(scope, IN_A_REQUEST));
  return [
    rowLane(
      // A batch takes about a second. If a slow one is taken for dead, it is only computed twice.
      { name: 'batches', expireInSeconds: 15, retryLimit: 5, retryDelay: 1, retryBackoff: true },
      () => gatherArrivals(db).then(() => selectNextBatches(db)),
      (job) => runBatch(db, job),
    ),
    timedLane(
      'chores',
      CHORES.map(({ everyMs, run }) => ({ everyMs, name: run.name, run: () => forEachProject(db, run) })),
    ),
    timedLane('alerts', [{ name: 'check', everyMs: 10_000, run: watch }]),
    webhooks &&
      rowLane(
        { name: 'webhooks', expireInSeconds: 60, retryLimit: ATTEMPTS, retryDelay: 2, retryBackoff: true },
        () => dueDeliveries(db, webhooks),
        // Its own timeout bounds the wait, and a message whose answer is not recorded would be sent twice.
        (job) => deliver(root, outbound, job),
      ),
    otlpMetrics &&
      timedLane('metrics', [{ name: 'export', everyMs: 60_000, run: () => exportMetrics(db, otlpMetrics) }]),
  ].filter((lane) => lane !== undefined);
}

/** Does background work, together with any other workers, until the returned function is called. */
export async function startWorker(db: Db, outbound: OutboundSettings = {}): Promise<() => Promise<void>> {
  const cut = new AbortController();
  const lanes = lanesOf(db, outbound, cut.signal);
  const jobs = await openJobs(
    db,
    lanes.map(({ queue }) => queue),
    reportFailure,
  );
  const stops = lanes.map((lane) => serveLane(jobs, lane));
  return async () => {
    const timer = setTimeout(() => cut.abort(), GRACE_MS);
    await Promise.all(stops.map((stop) => stop()));
    clearTimeout(timer);
    await jobs.stop({ graceful: false });
  };
}

// pg-boss's own `work` pauses after every job, even with more waiting.
function serveLane(jobs: Jobs, lane: Lane): () => Promise<void> {
  const { name } = lane.queue;
  let [offeredAt, drained] = [0, true];
  return repeat(PAUSE_MS, async () => {
    const offering = drained || performance.now() - offeredAt > PAUSE_MS;
    if (offering) {
      await lane.offer(jobs);
      offeredAt = performance.now();
    }
    const [job] = await jobs.fetch(name, { batchSize: 1 });
    drained = !job;
    if (!job) return !offering;
    try {
      await lane.work(job);
      await jobs.complete(name, job.id);
    } catch (error) {
      reportFailure(error);
      await jobs.fail(name, job.id, { message: messageOf(error) });
    }
    return true;
  });
}

/** For work that rows of Saydo's own tables ask for. Each row holds the id of its job. */
function rowLane(
  queue: QueueSettings,
  due: () => Promise<{ job: string; priority?: number }[]>,
  work: (job: string) => Promise<unknown>,
): Lane {
  return {
    queue,
    async offer(jobs) {
      // In one order everywhere, so that two workers who offer at once cannot deadlock.
      const rows = (await due()).sort((a, b) => a.job.localeCompare(b.job));
      if (!rows.length) return;
      await jobs.insert(rows.map(({ job, priority }) => ({ id: job, name: queue.name, priority })));
    },
    work: ({ id }) => work(id),
  };
}

/** For work that one worker does once in each period. */
function timedLane(name: string, tasks: { name: string; everyMs: number; run(): Promise<unknown> }[]): Lane {
  const periods = new Map<string, number>();
  return {
    queue: { name, retryLimit: 0, expireInSeconds: 3600, retentionMinutes: 10 },
    async offer(jobs) {
      for (const { name: task, everyMs } of tasks) {
        const period = Math.floor(Date.now() / everyMs);
        if (periods.get(task) === period) continue;
        await jobs.send(name, { task }, { singletonKey: task, singletonSeconds: everyMs / 1000 });
        periods.set(task, period);
      }
    },
    work: async ({ data }) => tasks.find((task) => task.name === (data as { task: string }).task)?.run(),
  };
}
