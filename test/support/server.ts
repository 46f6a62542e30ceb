import { once } from 'node:events';
import { beforeAll } from 'vitest';
import { startServer } from '../../server/app.js';
import { startRebuilding } from '../../server/features/ingest/telemetry/rebuild-traces.js';
import { atEnd } from './cleanup.js';
import { useWorkbench } from './workbench.js';

/** A workbench behind a real HTTP server on loopback. */
export function useServer() {
  const bench = Object.assign(useWorkbench(), { url: '' });
  beforeAll(async () => {
    const server = await startServer(bench.db, { host: '127.0.0.1', port: 0, home: 'default' });
    atEnd(() => server.stop());
    bench.url = server.url;
  });
  return bench;
}

/** Rebuilds traces in the background until the test file ends, as a worker does. */
export function keepRebuilding(db) {
  const rebuilding = startRebuilding(db);
  atEnd(() => rebuilding.stop());
}

/** Listens on a free port of loopback until the test file ends. */
export async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  atEnd(() => server.close().closeAllConnections());
  return server.address().port;
}
