import { InputError } from '../core/errors.js';
import type { OutboundSettings } from '../platform/outbound-settings.js';
import { startRebuilding } from './scheduled-jobs.js';
import type { Db } from '../platform/database/scope.js';
import type { Context } from '../platform/cli/context.js';

/** What `npm start` and `npx saydo` run, which npm may quote. */
const OWN_SCRIPT = /^(node dist\/server\/main\.js serve|["']?saydo["']?)$/;
const PARENT = process.ppid;

export function workerCommand(context: Context): void {
  context.program
    .command('worker')
    .description('do background work for every project, beside `serve`; needs DATABASE_URL')
    .action(async () => {
      if (!context.environment.database.url) {
        throw new InputError(
          'A worker needs a Postgres server in DATABASE_URL. With the embedded database, `saydo serve` does all the background work.',
        );
      }
      const outbound = { ...context.environment.outbound(), origin: context.environment.site().origin };
      const db = await context.database();
      const stops = [await startWorker(db, outbound), startRebuilding(db)];
      const stopping = stopSignal();
      await context.answer({ ready: true }, 'The worker is ready.');
      await stopping;
      await Promise.all(stops.map((stop) => stop()));
    });
}

/** Loaded on demand, so that other commands start faster. */
export async function startWorker(db: Db, outbound: OutboundSettings): Promise<() => Promise<void>> {
  return (await import('./worker.js')).startWorker(db, outbound);
}

/** Ctrl-C under npm arrives twice, so the handlers stay: the second must not cut the shutdown short. */
export function stopSignal(): Promise<unknown> {
  return new Promise((resolve) => {
    process.on('SIGINT', resolve).on('SIGTERM', resolve);
    if (!OWN_SCRIPT.test(process.env.npm_lifecycle_script ?? '')) return;
    // npm passes a signal only to the shell between us, which dies of it and leaves this process a new parent.
    setInterval(() => process.ppid !== PARENT && resolve('orphaned'), 200).unref();
  });
}
