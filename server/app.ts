import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import express, { type Express } from 'express';
import { apiErrors, apiRouter } from './wiring/api.js';
import { metricsHandler } from './features/monitoring/api/metrics.js';
import { otlpErrors, otlpRouter } from './features/ingest/api/otlp.js';
import { needing } from './features/accounts/authenticate.js';
import { refuseCrossOriginWrites, refuseUnknownHosts, securityHeaders } from './platform/http/guards.js';
import { logRequests } from './platform/http/request-log.js';
import { httpUrl, outsideName, siteAt } from './platform/http/site.js';
import { InputError } from './core/errors.js';
import { needsAccount, type SiteSettings } from './platform/site-settings.js';
import { pageErrors } from './platform/http/page-errors.js';
import { webRouter } from './wiring/pages.js';
import { hasAccounts } from './features/accounts/people.js';
import { startRebuilding } from './wiring/scheduled-jobs.js';
import type { Db } from './platform/database/scope.js';
import { ping } from './features/projects/workbench.js';

export interface ServerOptions {
  host: string;
  port: number;
  /** The project that the root address opens. */
  home: string;
  site?: SiteSettings;
}

export interface RunningServer {
  url: string;
  /** Finishes the requests in flight first. */
  close(): Promise<void>;
}

const SHUTDOWN_GRACE_MS = 10_000;

export function createApp(db: Db, home: string): Express {
  const app = express().disable('x-powered-by').disable('etag');
  app.use(logRequests, securityHeaders, refuseUnknownHosts, refuseCrossOriginWrites);
  app.get(
    '/healthz',
    needing('anyone', async (_request, response) => {
      await ping(db);
      response.json({ status: 'ok' });
    }),
  );
  app.get('/metrics', metricsHandler(db));
  app.use('/api', apiRouter(db));
  app.use('/v1', otlpRouter(db));
  app.use(webRouter(db, home));
  app.use(['/api', '/healthz', '/metrics'], apiErrors);
  app.use('/v1', otlpErrors);
  app.use(pageErrors);
  return app;
}

export async function startServer(db: Db, options: ServerOptions): Promise<RunningServer> {
  const { host, port, home, site = {} } = options;
  const exposed = outsideName(site, host);
  if (exposed && !(await hasAccounts(db))) {
    throw new InputError(needsAccount(`on ${exposed}`));
  }
  const app = createApp(db, home);

  // A large upload is stored as it arrives, which can outlast any fixed limit on a request.
  const server = createServer({ requestTimeout: 0, headersTimeout: 60_000 }, app);
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new InputError(
      code === 'EADDRINUSE' ? `Port ${port} is in use. Choose another with --port.` : message,
    );
  }

  const bound = (server.address() as AddressInfo).port;
  app.locals.site = siteAt(site, host, bound);

  const stopRebuilding = startRebuilding(db);
  let inFlight = 0;
  const hangUpIfDone = () => !server.listening && inFlight === 0 && server.closeAllConnections();
  server.prependListener('request', (_request, response) => {
    inFlight++;
    response.once('close', () => {
      inFlight--;
      hangUpIfDone();
    });
  });
  return {
    url: httpUrl(host, bound),
    async close() {
      const closed = once(server.close(), 'close');
      hangUpIfDone();
      const timer = setTimeout(() => server.closeAllConnections(), SHUTDOWN_GRACE_MS);
      await closed;
      clearTimeout(timer);
      await stopRebuilding();
    },
  };
}
