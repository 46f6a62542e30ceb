import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MISSING, SERVER_URL } from './needs.js';
import { databasePrefix, onServer } from './postgres.js';

/** Whatever the workers share lives in one temporary folder, or in databases named after it, until the run ends. */
export default function setup() {
  if (MISSING.length && process.env.SAYDO_TEST_NO_SKIPS) {
    throw new Error(`SAYDO_TEST_NO_SKIPS is set. ${MISSING.join(' ')}`);
  }
  const folder = fs.mkdtempSync(join(tmpdir(), 'saydo-'));
  // A test's own Postgres server may run as another user.
  fs.chmodSync(folder, 0o711);
  process.env.TMPDIR = folder;
  return async () => {
    if (SERVER_URL) {
      const { rows } = await onServer(
        `select datname from pg_database where datname ^@ '${databasePrefix()}'`,
      );
      for (const { datname } of rows) await onServer(`drop database ${datname} with (force)`);
    }
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    for (const message of MISSING) console.warn(message);
  };
}
