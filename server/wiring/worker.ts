import { ATTEMPTS, checkAlerts, deliver, dueDeliveries } from '../features/alerts/index.js';
import { gatherArrivals, IN_A_REQUEST, selectNextBatches, workOnBatch } from '../features/detection/index.js';
import { startRebuilding } from '../features/ingest/index.js';
import { exportMetrics } from '../features/monitoring/index.js';
import { until, type Db } from '../platform/database/database.js';
import { openJobs } from '../platform/database/jobs.js';
import { rowLane, serveLane, timedLane, type Lane } from '../platform/job-queues.js';
import type { OutboundSettings } from '../platform/outbound-settings.js';
import { forEachProject } from '../platform/projects.js';
import { reportFailure } from '../platform/repeat.js';
import { finishWithin, type Service } from '../platform/shutdown.js';
import { SCHEDULED_JOBS } from './scheduled-jobs.js';

/** How long a shutdown waits for the jobs under way. Each is safe to repeat. */
const GRACE_MS = 5000;

/** `db` refuses queries once a shutdown has waited long enough. `root` never does. */
function lanesOf(root: Db, db: Db, outbound: OutboundSettings): Lane[] {
  const { webhooks, otlpMetrics } = outbound;
  const watch = () => forEachProject(db, (scope) => checkAlerts(scope, IN_A_REQUEST));
  return [
    rowLane(
      // A batch takes about a second. If a slow one expires, the only harm is that it is computed twice.
      { name: 'batches', expireInSeconds: 15, retryLimit: 5, retryDelay: 1, retryBackoff: true },
      () => gatherArrivals(db).then(() => selectNextBatches(db)),
      (job) => workOnBatch(db, job),
    ),
    timedLane(
      'scheduled',
      SCHEDULED_JOBS.map(({ everyMs, run }) => ({
        everyMs,
        name: run.name,
        run: () => forEachProject(db, run),
      })),
    ),
    timedLane('alerts', [{ name: 'check', everyMs: 10_000, run: watch }]),
    webhooks &&
      rowLane(
        { name: 'webhooks', expireInSeconds: 60, retryLimit: ATTEMPTS, retryDelay: 2, retryBackoff: true },
        () => dueDeliveries(db, webhooks),
        // Uses `root`, so a shutdown does not interrupt it: it has its own timeout, and a message whose
        // answer is not recorded would be sent twice.
        (job) => deliver(root, outbound, job),
      ),
    otlpMetrics &&
      timedLane('metrics', [{ name: 'export', everyMs: 60_000, run: () => exportMetrics(db, otlpMetrics) }]),
  ].filter((lane) => lane !== undefined);
}

/** Does all background work, together with any other workers. */
export async function startWorker(root: Db, outbound: OutboundSettings = {}): Promise<Service> {
  const cutOff = new AbortController();
  const db = until(root, cutOff.signal);
  const lanes = lanesOf(root, db, outbound);
  const jobs = await openJobs(
    root,
    lanes.map(({ queue }) => queue),
    reportFailure,
  );
  const loops = [...lanes.map((lane) => serveLane(jobs, lane)), startRebuilding(db)];
  return {
    async stop() {
      await finishWithin(GRACE_MS, Promise.all(loops.map((loop) => loop.stop())), () => cutOff.abort());
      await jobs.stop({ graceful: false });
    },
  };
}
