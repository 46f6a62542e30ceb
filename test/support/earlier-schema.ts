import { sql } from 'kysely';
import { applyMigrations, MIGRATION_NAMES } from '../../server/platform/database/migrate.js';

/** Moves the transaction to a new schema as it was before the migration with this number. */
export async function enterSchemaBefore(db, number) {
  await sql`create schema earlier`.execute(db);
  await sql`set local search_path = earlier`.execute(db);
  await applyMigrations(
    db,
    MIGRATION_NAMES.filter((name) => name < number),
  );
}
