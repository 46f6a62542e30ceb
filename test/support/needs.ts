import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';

/** Tests make and drop databases of their own on this server, and never touch the one that it names. */
export const SERVER_URL = process.env.DATABASE_URL || undefined;
export const ENGINE = process.env.SAYDO_TEST_ENGINE ?? (SERVER_URL ? 'server' : 'embedded');

function onPath(...names) {
  return names
    .flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)))
    .find((path) => existsSync(path));
}

export const CHROMIUM = process.env.CHROMIUM_PATH || onPath('chromium', 'chromium-browser', 'google-chrome');
export const OPENSSL = onPath('openssl');

const DEBIAN_POSTGRES = '/usr/lib/postgresql';
const initdb =
  onPath('initdb') ??
  (existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : [])
    .map((version) => join(DEBIAN_POSTGRES, version, 'bin/initdb'))
    .find((path) => existsSync(path));
export const POSTGRES_PROGRAMS = initdb && dirname(realpathSync(initdb));

export const MISSING = [
  !POSTGRES_PROGRAMS && "Tests that start their own Postgres are skipped: put the server's programs on PATH.",
  !SERVER_URL && 'Tests that need a Postgres server are skipped: set DATABASE_URL to run them.',
  !CHROMIUM && 'Tests that need Chromium are skipped: install it, or set CHROMIUM_PATH.',
  !OPENSSL && 'Tests of TLS are skipped: install openssl.',
].filter(Boolean);
