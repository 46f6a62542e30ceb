import { sql } from 'kysely';
import { InputError } from '../../../core/errors.js';
import type { Db } from '../../../platform/database/database.js';
import { applyMigrations, HISTORY, lockMigrations } from '../../../platform/database/migrate.js';
import { dropTables, fixTextForms, OWN_TABLES, selectTables, suspendRules, type Column } from './catalog.js';

/** Whether anybody has stored or changed anything. What Saydo adds by itself on its first start does not count. */
async function isInUse(db: Db): Promise<boolean> {
  const builtIn = [
    'projects',
    'questions',
    'guidelines',
    'detectors',
    'detector_versions',
    'live_changes',
    'privacy',
    'audit',
  ];
  const present = await selectTables(db);
  const signs = [
    ...OWN_TABLES.filter((table) => present.has(table) && !builtIn.includes(table)).map(
      (table) => sql`exists (select from ${sql.id(table)})`,
    ),
    sql`(select count(*) from projects) > 1`,
    present.has('audit') ? sql`exists (select from audit where actor <> 'Saydo')` : sql`true`,
  ];
  const { rows } = await sql<{ used: boolean }>`select ${sql.join(signs, sql` or `)} as used`.execute(db);
  return rows[0]?.used ?? true;
}

/** Tables that are ready for an archive's rows. Use it inside one transaction. */
export interface TableLoader {
  tables: Map<string, Column[]>;
  /** Each row is the JSON text of an array, in the order of `columns`. */
  insert(table: string, columns: Column[], rows: string[]): Promise<void>;
  /** Checks every key, and applies the migrations that are newer than the archive. */
  finish(): Promise<void>;
}

/** Makes the tables as they were under `migrations`, unless the database is in use. */
export async function beginLoading(db: Db, migrations: string[]): Promise<TableLoader> {
  await lockMigrations(db);
  await fixTextForms(db);
  const found = await selectTables(db);
  if (found.has(HISTORY) && found.has('projects')) {
    const own = [...OWN_TABLES, HISTORY].filter((table) => found.has(table));
    await sql`lock table ${sql.join(own.map((table) => sql.id(table)))}`.execute(db);
    if (await isInUse(db)) {
      throw new InputError(
        'This database is in use, and restore overwrites nothing. Point DATABASE_URL at an empty database, or SAYDO_DATA at a new folder.',
      );
    }
    await dropTables(db, own);
  }

  const others = await selectTables(db);
  await applyMigrations(db, migrations);
  const tables = new Map(
    [...(await selectTables(db))].filter(([table]) => !others.has(table) && table !== HISTORY),
  );
  const resumeRules = await suspendRules(db, [...tables.keys()]);
  // A migration may have put rows in, which the archive has too.
  for (const table of tables.keys()) await sql`delete from ${sql.id(table)}`.execute(db);

  return {
    tables,
    async insert(table, columns, rows) {
      const values = columns.map(({ type }, index) => sql`(line ->> ${sql.lit(index)})::${sql.raw(type)}`);
      await sql`insert into ${sql.id(table)} (${sql.join(columns.map(({ name }) => sql.id(name)))}) overriding system value
        select ${sql.join(values)} from jsonb_array_elements(${`[${rows.join(',')}]`}::text::jsonb) as lines (line)`.execute(
        db,
      );
    },
    async finish() {
      for (const [table, columns] of tables) {
        for (const { name } of columns.filter(({ identity }) => identity)) {
          await sql`select setval(pg_get_serial_sequence(quote_ident(${table}), ${name}), max(${sql.id(name)}))
            from ${sql.id(table)}`.execute(db);
        }
        await sql`analyze ${sql.id(table)}`.execute(db);
      }
      await resumeRules();
      await applyMigrations(db);
    },
  };
}
