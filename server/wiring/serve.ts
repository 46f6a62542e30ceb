import { z } from 'zod';
import { typedNumber } from '../features/interactions/filter.js';
import { DEFAULT_PORT, isLoopback } from '../platform/site-settings.js';
import { parsedBy, type Context } from '../platform/cli/context.js';
import { note } from '../platform/cli/output.js';
import { startWorker, stopSignal } from './worker-command.js';

const portSchema = typedNumber(z.int().min(0).max(65_535));

export function serveCommand(context: Context): void {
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
      const { project } = demo
        ? await (await import('../features/projects/demo.js')).loadDemo(db)
        : await context.scope({ create: true });
      const server = await context.environment.startServer(db, { host, port, home: project.name, site });
      const origin = site.origin ?? (isLoopback(host) ? server.url : undefined);
      const stopWorker = await startWorker(db, { ...outbound, origin }).catch(async (error: unknown) => {
        await server.close();
        throw error;
      });
      const stopping = stopSignal();
      await context.answer({ url: server.url }, `Saydo is ready at ${server.url}`);
      if (!isLoopback(host) && !site.origin?.startsWith('https:')) {
        note(
          'Passwords and tokens travel unencrypted. Put an HTTPS proxy in front, and set SAYDO_URL to its address.',
        );
      }
      await stopping;
      await Promise.all([server.close(), stopWorker()]);
    });
}
