import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { atEnd, scratchFolder } from './cleanup.js';
import { POSTGRES_PROGRAMS } from './needs.js';

const run = promisify(execFile);

/** A Postgres server of the test's own, which it may stop and start. */
export async function ownCluster() {
  const folder = scratchFolder();
  // Postgres refuses to run as root.
  const asOwner = process.getuid() === 0 ? ['runuser', '-u', 'postgres', '--'] : [];
  if (asOwner.length) await run('chown', ['postgres', folder]);
  function pg(program, ...args) {
    const [first, ...rest] = [...asOwner, join(POSTGRES_PROGRAMS, program), '-D', 'data', ...args];
    return run(first, rest, { cwd: folder });
  }
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');

  const start = () => pg('pg_ctl', '-w', '-l', 'log', '-o', `-h 127.0.0.1 -p ${port} -k ${folder}`, 'start');
  const stop = (mode) => pg('pg_ctl', '-w', '-m', mode, 'stop');
  await pg('initdb', '-U', 'saydo', '-A', 'trust', '-E', 'UTF8', '--locale=C', '--no-sync');
  await start();
  atEnd(() => stop('immediate').catch(() => {}));
  return { url: `postgres://saydo@127.0.0.1:${port}/postgres`, data: join(folder, 'data'), start, stop };
}
