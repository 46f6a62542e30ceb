import { sql, type Kysely } from 'kysely';
import { MIGRATIONS } from '../../../migrations/index.js';
import { messageOf, UnavailableError } from '../../core/errors.js';
import type { Tables } from './tables.js';

export const HISTORY = 'saydo_migrations';
export const MIGRATION_NAMES = Object.keys(MIGRATIONS);

/** Any number will do, as long as every release uses the same. */
const LOCK = 7_361_796_460;

/** Applies the pending migrations in one transaction, under a lock that other processes respect. */
export async function migrate(db: Kysely<Tables>): Promise<void> {
  if ((await appliedMigrations(db)).length === MIGRATION_NAMES.length) return;
  await db.transaction().execute(async (inner) => {
    await lockMigrations(inner);
    await applyMigrations(inner).catch((error: unknown) => {
      throw error instanceof UnavailableError
        ? error
        : new UnavailableError(`Cannot migrate the database; it is unchanged: ${messageOf(error)}`);
    });
  });
}

export async function lockMigrations(db: Kysely<Tables>): Promise<void> {
  await sql`select pg_advisory_xact_lock(${sql.lit(LOCK)})`.execute(db);
}

/**
 * Applies those of `names` that are pending, in the caller's transaction. Kysely's migrator always opens its
 * own transaction, but a restore has to load its rows between two migrations.
 */
export async function applyMigrations(db: Kysely<Tables>, names = MIGRATION_NAMES): Promise<void> {
  await sql`create table if not exists ${sql.table(HISTORY)} (name text primary key, timestamp text not null)`.execute(
    db,
  );
  const applied = await appliedMigrations(db);
  for (const name of names.filter((one) => !applied.includes(one))) {
    await MIGRATIONS[name]?.up(db);
    await sql`insert into ${sql.table(HISTORY)} values (${name}, ${new Date().toISOString()})`.execute(db);
  }
}

/** In order. A database from a newer release is refused. */
export async function appliedMigrations(db: Kysely<Tables>): Promise<string[]> {
  // Read from the catalog's rows, because its cache may not yet know what the last holder of the lock made.
  const found =
    await sql`select from pg_tables where schemaname = current_schema() and tablename = ${HISTORY}`.execute(
      db,
    );
  if (!found.rows.length) return [];
  const { rows } = await sql<{ name: string }>`select name from ${sql.table(HISTORY)}`.execute(db);
  const applied = rows.map(({ name }) => name).sort();
  const unknown = applied.find((name) => !MIGRATION_NAMES.includes(name));
  if (!unknown) return applied;
  throw new UnavailableError(
    `This database was written by a newer release of Saydo (migration ${unknown}). Upgrade Saydo to open it.`,
  );
}
