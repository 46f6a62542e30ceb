import { once } from 'node:events';
import { beforeAll } from 'vitest';
import { startServer } from '../../server/app.js';
import { atEnd, useWorkbench } from './database.js';

/** A workbench behind a real HTTP server on loopback. */
export function useServer() {
  const bench = Object.assign(useWorkbench(), { url: '' });
  beforeAll(async () => {
    const server = await startServer(bench.db, { host: '127.0.0.1', port: 0, home: 'default' });
    atEnd(() => server.close());
    bench.url = server.url;
  });
  return bench;
}

/** Listens on a free port of loopback until the test file ends. */
export async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  atEnd(() => server.close().closeAllConnections());
  return server.address().port;
}
