import { sql } from 'kysely';
import type { Project } from '../../core/project.js';
import type { Db } from './database.js';

export function selectProjects(db: Db): Promise<Project[]> {
  return db.selectFrom('projects').select(['id', 'name']).orderBy('id').execute();
}

export function selectProject(db: Db, name: string): Promise<Project | undefined> {
  return db.selectFrom('projects').select(['id', 'name']).where('name', '=', name).executeTakeFirst();
}

/** Returns undefined if the name is taken. */
export function insertProject(db: Db, name: string): Promise<Project | undefined> {
  return db
    .insertInto('projects')
    .values({ name })
    .onConflict((conflict) => conflict.doNothing())
    .returning(['id', 'name'])
    .executeTakeFirst();
}

const LOCKS = {
  interactions: 1,
  labels: 2,
  detectors: 3,
  reports: 4,
  queues: 5,
  alerts: 6,
  summaries: 7,
} as const;

const held = new WeakMap<Db, string[]>();

/** Blocks the project's other writers of this kind until the transaction ends. */
export async function lockProject(db: Db, projectId: number, what: keyof typeof LOCKS): Promise<void> {
  const lock = `${what} ${projectId}`;
  if (held.get(db)?.includes(lock)) return;
  await sql`select pg_advisory_xact_lock(${LOCKS[what]}::int, ${projectId}::int)`.execute(db);
  if (db.isTransaction) held.set(db, [...(held.get(db) ?? []), lock]);
}
