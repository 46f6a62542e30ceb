import { sql } from 'kysely';
import { RELEASE } from '../../../core/package.js';
import type { Db } from '../../../platform/database/database.js';
import { appliedMigrations } from '../../../platform/database/migrate.js';
import { ARCHIVE_FORMAT, type ArchiveHead, type RowCounts } from '../archive.js';
import { fixTextForms, OWN_TABLES, selectTables } from './catalog.js';

/** The number of rows in a fetch is adjusted so that each fetch has about this many characters. */
const PAGE_LENGTH = 2_000_000;
const MAX_PAGE_ROWS = 1000;
/** Its rows are left out, so that a restored copy makes no paid calls that nobody has asked it for. */
const PENDING_CALLS = 'remote_queue';

/** Hands the archive's text to `write`, piece by piece, all from one snapshot. */
export function dump(outer: Db, write: (text: string) => Promise<void>): Promise<RowCounts> {
  return outer
    .transaction()
    .setIsolationLevel('repeatable read')
    .execute(async (db) => {
      const line = (value: object) => write(`${JSON.stringify(value)}\n`);
      await fixTextForms(db);
      const migrations = await appliedMigrations(db);
      await line({
        saydo_archive: ARCHIVE_FORMAT,
        release: RELEASE,
        created_at: new Date().toISOString(),
        migrations,
      } satisfies ArchiveHead);

      const counts: RowCounts = {};
      for (const [table, columns] of await selectTables(db)) {
        if (!OWN_TABLES.includes(table)) continue;
        await line({ table, columns: columns.map(({ name }) => name) });
        const values = sql.join(columns.map(({ name }) => sql`${sql.id(name)}::text`));
        await sql`declare archived no scroll cursor for
          select array_to_json(array[${values}])::text as row from ${sql.id(table)} where ${sql.lit(table !== PENDING_CALLS)}`.execute(
          db,
        );
        counts[table] = 0;
        for (let wanted = 1; ;) {
          const { rows } = await sql<{ row: string }>`fetch ${sql.lit(wanted)} from archived`.execute(db);
          if (!rows.length) break;
          const text = rows.map(({ row }) => `${row}\n`).join('');
          await write(text);
          counts[table] += rows.length;
          wanted = Math.min(MAX_PAGE_ROWS, wanted * 4, Math.ceil((PAGE_LENGTH * rows.length) / text.length));
        }
        await sql`close archived`.execute(db);
      }
      await line({ end: counts });
      return counts;
    });
}
