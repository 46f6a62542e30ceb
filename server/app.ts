import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import express, { type Express } from 'express';
import { InputError } from './core/errors.js';
import { hasAccounts } from './features/accounts/index.js';
import { otlpErrors, otlpRouter } from './features/ingest/api/otlp.js';
import { metricsHandler } from './features/monitoring/api/metrics.js';
import { ping, type Db } from './platform/database/database.js';
import { rejectCrossOriginWrites, rejectUnknownHosts, securityHeaders } from './platform/http/guards.js';
import { withNeed } from './platform/http/with-need.js';
import { pageErrors } from './platform/http/page-errors.js';
import { logRequests } from './platform/http/request-log.js';
import { externalHostname, httpUrl, siteAt } from './platform/http/site.js';
import { finishWithin, type Service } from './platform/shutdown.js';
import { needsAccount, type SiteSettings } from './platform/site-settings.js';
import { apiErrors, apiRouter } from './wiring/api.js';
import { webRouter } from './wiring/pages.js';

interface ServerOptions {
  host: string;
  port: number;
  /** The project that the root address opens. */
  home: string;
  site?: SiteSettings;
}

interface RunningServer extends Service {
  url: string;
}

/** How long a shutdown waits for the requests in flight. */
const GRACE_MS = 10_000;

export function createApp(db: Db, home: string): Express {
  const app = express().disable('x-powered-by').disable('etag');
  app.use(logRequests, securityHeaders, rejectUnknownHosts, rejectCrossOriginWrites);
  app.get(
    '/healthz',
    withNeed('anyone', async (_request, response) => {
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
  const exposed = externalHostname(site, host);
  if (exposed && !(await hasAccounts(db))) {
    throw new InputError(needsAccount(`on ${exposed}`));
  }
  const app = createApp(db, home);

  // A large upload is stored as it arrives, which can take longer than any fixed request timeout.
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

  let inFlight = 0;
  const closeIfIdle = () => !server.listening && inFlight === 0 && server.closeAllConnections();
  server.prependListener('request', (_request, response) => {
    inFlight++;
    response.once('close', () => {
      inFlight--;
      closeIfIdle();
    });
  });
  return {
    url: httpUrl(host, bound),
    stop() {
      const closed = once(server.close(), 'close');
      closeIfIdle();
      return finishWithin(GRACE_MS, closed, () => server.closeAllConnections());
    },
  };
}
