import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { openWorkbench } from '../../server/features/projects/workbench.js';
import { embeddedPool } from '../../server/platform/database/embedded/pool.js';
import { atEnd, scratchFolder } from './cleanup.js';
import { ENGINE, SERVER_URL } from './needs.js';
import { databasePrefix, onServer } from './postgres.js';

const PGLITE = resolve('node_modules/@electric-sql/pglite');

/** While this is alive, V8 gives every embedded engine of the process the code that it has compiled already. */
export const compiledEngine = new WebAssembly.Module(fs.readFileSync(join(PGLITE, 'dist/pglite.wasm')));

/** Creating a cluster takes seconds, so an empty one is kept from run to run. */
async function emptyCluster() {
  const { version } = JSON.parse(fs.readFileSync(join(PGLITE, 'package.json'), 'utf8'));
  const folder = resolve(`node_modules/.cache/saydo/empty-${version}`);
  if (!fs.existsSync(folder)) {
    fs.mkdirSync(dirname(folder), { recursive: true });
    const unfinished = fs.mkdtempSync(`${folder}-`);
    const pool = embeddedPool(unfinished, () => {});
    (await pool.connect()).release();
    await pool.end();
    // Another worker may have been quicker.
    await fs.promises.rename(unfinished, folder).catch(() => fs.rmSync(unfinished, { recursive: true }));
  }
  return folder;
}

/** Settings for a new database, and the same as environment variables. It is a copy of `template`, or has no tables. */
async function create(engine, dataFolder, template?) {
  if (engine === 'embedded') {
    const source = template?.dataFolder ?? (await emptyCluster());
    fs.cpSync(join(source, 'postgres'), join(dataFolder, 'postgres'), { recursive: true });
    return { dataFolder, env: { SAYDO_DATA: dataFolder, DATABASE_URL: '' } };
  }
  const name = databasePrefix() + randomBytes(6).toString('hex');
  await onServer(`create database ${name} ${template ? `template ${template.name}` : ''}`);
  const url = Object.assign(new URL(SERVER_URL), { pathname: `/${name}` }).href;
  return { name, url, dataFolder, env: { SAYDO_DATA: dataFolder, DATABASE_URL: url } };
}

/** By engine. Each worker migrates and seeds one database, and its tests get copies. */
const templates = {};

async function makeTemplate(engine) {
  const settings = await create(engine, fs.mkdtempSync(join(tmpdir(), 'template-')));
  await (await openWorkbench(settings, () => {})).destroy();
  return settings;
}

/** A database as Saydo's first start leaves it. */
export async function emptyDatabase(engine = ENGINE, folder = scratchFolder()) {
  return create(engine, folder, await (templates[engine] ??= makeTemplate(engine)));
}

/** A database that Saydo has never opened. */
export function unmigratedDatabase(engine = ENGINE) {
  return create(engine, scratchFolder());
}

export async function open(settings) {
  const db = await openWorkbench(settings, () => {});
  atEnd(() => db.destroy());
  return db;
}

/** An empty database that is held open, so that commands reach the embedded engine instead of each starting it. */
export async function runningDatabase() {
  const settings = await emptyDatabase();
  return { ...settings, db: await open(settings) };
}
