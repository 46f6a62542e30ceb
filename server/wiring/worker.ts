import { ATTEMPTS, checkAlerts, deliver, dueDeliveries } from '../features/alerts/index.js';
import {
  IN_A_REQUEST,
  regroupLiveBatches,
  selectNextBatches,
  startRemoteCalls,
  workOnBatch,
} from '../features/detection/index.js';
import { startRebuilding, waitForRebuilds } from '../features/ingest/index.js';
import { exportMetrics } from '../features/monitoring/index.js';
import { abortable, type Db } from '../platform/database/database.js';
import { openJobs } from '../platform/database/jobs.js';
import { processQueue, rowQueue, timedQueue, type JobQueue } from '../platform/job-queues.js';
import type { OutboundSettings } from '../platform/outbound-settings.js';
import { forEachProject } from '../platform/projects.js';
import { reportFailure } from '../platform/repeat.js';
import { finishWithin, type Service } from '../platform/shutdown.js';
import { SCHEDULED_JOBS } from './scheduled-jobs.js';

/** How long a shutdown waits for the jobs under way. Each is safe to repeat. */
const GRACE_MS = 5000;

/** `db` refuses queries once a shutdown has waited long enough. `root` never does. */
function jobQueuesOf(root: Db, db: Db, outbound: OutboundSettings): JobQueue[] {
  const { webhooks, otlpMetrics } = outbound;
  const watch = () => forEachProject(db, (scope) => checkAlerts(scope, IN_A_REQUEST));
  return [
    rowQueue(
      // A batch takes about a second. If a slow one expires, the only harm is that it is computed twice.
      { name: 'batches', expireInSeconds: 15, retryLimit: 5, retryDelay: 1, retryBackoff: true },
      () => regroupLiveBatches(db).then(() => selectNextBatches(db)),
      (job) => waitForRebuilds(db).then(() => workOnBatch(db, job)),
    ),
    timedQueue(
      'scheduled',
      SCHEDULED_JOBS.map(({ everyMs, run }) => ({
        everyMs,
        name: run.name,
        run: () => forEachProject(db, run),
      })),
    ),
    timedQueue('alerts', [{ name: 'check', everyMs: 10_000, run: watch }]),
    webhooks &&
      rowQueue(
        { name: 'webhooks', expireInSeconds: 60, retryLimit: ATTEMPTS, retryDelay: 2, retryBackoff: true },
        () => dueDeliveries(db, webhooks),
        // Uses `root`, so a shutdown does not interrupt it: it has its own timeout, and a message whose
        // answer is not recorded would be sent twice.
        (job) => deliver(root, outbound, job),
      ),
    otlpMetrics &&
      timedQueue('metrics', [{ name: 'export', everyMs: 60_000, run: () => exportMetrics(db, otlpMetrics) }]),
  ].filter((queue) => queue !== undefined);
}

/** Does all background work, together with any other workers. */
export async function startWorker(root: Db, outbound: OutboundSettings = {}): Promise<Service> {
  const cutOff = new AbortController();
  const db = abortable(root, cutOff.signal);
  const queues = jobQueuesOf(root, db, outbound);
  const jobs = await openJobs(
    root,
    queues.map(({ settings }) => settings),
    reportFailure,
  );
  const loops = [
    ...queues.map((queue) => processQueue(jobs, queue)),
    startRebuilding(db),
    startRemoteCalls(db, cutOff.signal),
  ];
  return {
    async stop() {
      await finishWithin(GRACE_MS, Promise.all(loops.map((loop) => loop.stop())), () => cutOff.abort());
      await jobs.stop({ graceful: false });
    },
  };
}
