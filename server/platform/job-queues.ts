import { messageOf } from '../core/errors.js';
import type { Jobs, QueueSettings } from './database/jobs.js';
import { repeat, reportFailure } from './repeat.js';
import type { Service } from './shutdown.js';

const PAUSE_MS = 1000;

/** One queue, which a worker serves one job at a time. */
export interface JobQueue {
  settings: QueueSettings;
  /** Sends a job for the work that is due. Any worker may call it at any time: no job is sent twice. */
  enqueue(jobs: Jobs): Promise<unknown>;
  work(job: { id: string; data: unknown }): Promise<unknown>;
}

// pg-boss's own `work` pauses after every job, even with more waiting.
export function processQueue(jobs: Jobs, queue: JobQueue): Service {
  const { name } = queue.settings;
  let [enqueuedAt, drained] = [0, true];
  return repeat(PAUSE_MS, async () => {
    const enqueueing = drained || performance.now() - enqueuedAt > PAUSE_MS;
    if (enqueueing) {
      await queue.enqueue(jobs);
      enqueuedAt = performance.now();
    }
    const [job] = await jobs.fetch(name, { batchSize: 1 });
    drained = !job;
    if (!job) return !enqueueing;
    try {
      await queue.work(job);
      await jobs.complete(name, job.id);
    } catch (error) {
      reportFailure(error);
      await jobs.fail(name, job.id, { message: messageOf(error) });
    }
    return true;
  });
}

/** A queue whose work is listed in rows of Saydo's own tables. Each row holds the id of its job. */
export function rowQueue(
  settings: QueueSettings,
  due: () => Promise<{ job: string; priority?: number }[]>,
  work: (job: string) => Promise<unknown>,
): JobQueue {
  return {
    settings,
    async enqueue(jobs) {
      // Every worker inserts in the same order, so that two of them cannot deadlock.
      const rows = (await due()).sort((a, b) => a.job.localeCompare(b.job));
      if (!rows.length) return;
      await jobs.insert(rows.map(({ job, priority }) => ({ id: job, name: settings.name, priority })));
    },
    work: ({ id }) => work(id),
  };
}

/** For work that one worker does once in each period. */
export function timedQueue(
  name: string,
  tasks: { name: string; everyMs: number; run(): Promise<unknown> }[],
): JobQueue {
  const periods = new Map<string, number>();
  return {
    settings: { name, retryLimit: 0, expireInSeconds: 3600, retentionMinutes: 10 },
    async enqueue(jobs) {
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
