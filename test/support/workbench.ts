import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sql } from 'kysely';
import { beforeAll } from 'vitest';
import { OWN_TABLES } from '../../server/features/backup/queries/catalog.js';
import { createProject } from '../../server/features/projects/new-project.js';
import { openWorkbench } from '../../server/features/projects/workbench.js';
import { atEnd } from './cleanup.js';
import { emptyDatabase } from './database.js';
import { ENGINE } from './needs.js';

/** The worker's database, which one test file after another uses. */
let shared;

async function shapeOf(db) {
  const { rows } = await sql`select (select array_agg(oid order by oid) from pg_class)::text,
    (select array_agg(oid order by oid) from pg_constraint)::text as constraints,
    (select array_agg((oid, tgenabled)::text order by oid) from pg_trigger)::text as triggers`.execute(db);
  return JSON.stringify(rows);
}

async function openShared() {
  const settings = await emptyDatabase(ENGINE, fs.mkdtempSync(join(tmpdir(), 'shared-')));
  const db = await openWorkbench(settings, () => {});
  return { db, shape: await shapeOf(db) };
}

/** Empties it for the next file. If this file has changed its schema, the next gets a new one. */
async function reset({ db, shape }) {
  shared = undefined;
  if ((await shapeOf(db)) !== shape) return db.destroy();
  await db.transaction().execute(async (inner) => {
    // This turns off the triggers that keep tables append-only, and those of foreign keys.
    await sql`set local session_replication_role = replica`.execute(inner);
    for (const table of OWN_TABLES) await sql`delete from ${sql.table(table)}`.execute(inner);
  });
  await createProject(db, 'default');
  shared = { db, shape };
}

/** An empty database for the test file. Each test takes a project of its own in it. */
export function useWorkbench() {
  let projects = 0;
  const bench = { db: undefined, project: () => createProject(bench.db, `project-${++projects}`) };
  beforeAll(async () => {
    const taken = (shared ??= await openShared());
    bench.db = taken.db;
    atEnd(() => reset(taken));
  });
  return bench;
}
