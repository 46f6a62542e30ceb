import { z } from 'zod';
import { startServer } from '../app.js';
import { InputError } from '../core/errors.js';
import { numberFromText } from '../core/fields.js';
import { loadDemo } from '../features/projects/index.js';
import { parsedBy, type Context } from '../platform/cli/context.js';
import { note } from '../platform/cli/output.js';
import { stopSignal } from '../platform/shutdown.js';
import { DEFAULT_PORT, isLoopback } from '../platform/site-settings.js';
import { startWorker } from './worker.js';

const portSchema = numberFromText(z.int().min(0).max(65_535));

export function defineCommands(context: Context): void {
  context.program
    .command('serve')
    .description('run the web app, the API and one worker')
    .option('--port <n>', '0 picks a free one', parsedBy(portSchema), DEFAULT_PORT)
    .option('--host <host>', 'the address to listen on; beyond loopback, an account must exist', '127.0.0.1')
    .option('--demo', 'load the demo into a project of its own, and open that')
    .action(async ({ port, host, demo }: { port: number; host: string; demo?: boolean }) => {
      const outbound = context.environment.outbound();
      const site = { ...context.environment.site(), webhooks: outbound.webhooks };
      const db = await context.database();
      const { project } = demo ? await loadDemo(db) : await context.scope({ create: true });
      const { url } = context.keep(await startServer(db, { host, port, home: project.name, site }));
      const origin = site.origin ?? (isLoopback(host) ? url : undefined);
      context.keep(await startWorker(db, { ...outbound, origin }));
      const signal = stopSignal();
      await context.answer({ url }, `Saydo is ready at ${url}`);
      if (!isLoopback(host) && !site.origin?.startsWith('https:')) {
        note(
          'Passwords and tokens travel unencrypted. Put an HTTPS proxy in front, and set SAYDO_URL to its address.',
        );
      }
      await signal;
    });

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
      context.keep(await startWorker(await context.database(), outbound));
      const signal = stopSignal();
      await context.answer({ ready: true }, 'The worker is ready.');
      await signal;
    });
}
