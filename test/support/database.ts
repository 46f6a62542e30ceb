import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import pg from 'pg';
import { afterAll, beforeAll } from 'vitest';
import { createProject } from '../../server/features/projects/new-project.js';
import { openWorkbench } from '../../server/features/projects/workbench.js';
import { embeddedPool } from '../../server/platform/database/embedded/pool.js';
import { ENGINE, SERVER_URL } from './needs.js';

const cleanups = [];
afterAll(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});

/** Runs when the test file ends, in the reverse order of registration. */
export function atEnd(cleanup) {
  cleanups.push(cleanup);
}

export function scratchFolder() {
  const folder = fs.mkdtempSync(join(tmpdir(), 'saydo-test-'));
  atEnd(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Creating a cluster takes seconds, so an empty one is kept and copied. */
async function emptyCluster() {
  const { version } = JSON.parse(fs.readFileSync('node_modules/@electric-sql/pglite/package.json', 'utf8'));
  const folder = `node_modules/.cache/saydo/empty-${version}`;
  if (!fs.existsSync(folder)) {
    fs.mkdirSync(dirname(folder), { recursive: true });
    const draft = fs.mkdtempSync(`${folder}-`);
    const pool = embeddedPool(draft, () => {});
    (await pool.connect()).release();
    await pool.end();
    // Another test file may have been quicker.
    await fs.promises.rename(draft, folder).catch(() => fs.rmSync(draft, { recursive: true }));
  }
  return join(folder, 'postgres');
}

export async function onServer(sql, url = SERVER_URL) {
  const client = new pg.Client(url);
  await client.connect();
  return client.query(sql).finally(() => client.end());
}

/** Settings for an empty database, and the same as environment variables. */
export async function emptyDatabase(engine = ENGINE) {
  const dataFolder = scratchFolder();
  if (engine === 'embedded') {
    fs.cpSync(await emptyCluster(), join(dataFolder, 'postgres'), { recursive: true });
    return { dataFolder, env: { SAYDO_DATA: dataFolder, DATABASE_URL: '' } };
  }
  const name = `saydo_test_${randomBytes(6).toString('hex')}`;
  await onServer(`create database ${name}`);
  atEnd(() => onServer(`drop database ${name} with (force)`));
  const url = Object.assign(new URL(SERVER_URL), { pathname: `/${name}` }).href;
  return { url, dataFolder, env: { SAYDO_DATA: dataFolder, DATABASE_URL: url } };
}

export async function open(settings) {
  const db = await openWorkbench(settings, () => {});
  atEnd(() => db.destroy());
  return db;
}

/** One database for the test file. Each test takes a project of its own in it. */
export function useWorkbench() {
  let projects = 0;
  const bench = { db: undefined, project: () => createProject(bench.db, `project-${++projects}`) };
  beforeAll(async () => {
    bench.db = await open(await emptyDatabase());
  });
  return bench;
}
