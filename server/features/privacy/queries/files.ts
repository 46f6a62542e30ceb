import { sql } from 'kysely';
import type { Db } from '../../../platform/database/database.js';
import type { Tables } from '../../../platform/database/tables.js';

/** The tables whose text erasure or masking changes. */
const CONTENT: (keyof Tables)[] = [
  'interactions',
  'revisions',
  'results',
  'findings',
  'replies',
  'remote_states',
  'labels',
  'exclusions',
  'referrals',
  'follow_ups',
  'receipts',
  'spans',
  'imports',
  'rejections',
  'detector_versions',
  'day_summaries',
];

export async function isEmbedded(db: Db): Promise<boolean> {
  const { rows } = await sql`select where version() ~ 'wasm|emscripten'`.execute(db);
  return rows.length > 0;
}

export async function selectContentBytes(db: Db): Promise<number> {
  const { rows } = await sql<{ bytes: number }>`
    select sum(pg_total_relation_size(name::regclass))::bigint as bytes from unnest(${CONTENT}::text[]) name`.execute(
    db,
  );
  return rows[0]?.bytes ?? 0;
}

/** The planner's statistics hold sample values too, and only a superuser can remove them. */
export async function rewriteTables(db: Db, isSuperuser: boolean): Promise<void> {
  if (isSuperuser) {
    await sql`delete from pg_statistic where starelid = any(${CONTENT}::text[]::regclass[])`.execute(db);
  }
  await sql`vacuum (full, analyze) ${sql.join(CONTENT.map((table) => sql.table(table)))}`.execute(db);
  if (isSuperuser) await sql`vacuum full pg_statistic`.execute(db);
}

/**
 * Moves the embedded engine's log past all of its files, which a checkpoint then deletes. A file that was kept for
 * reuse still has its old content, so those are passed too.
 */
export async function clearLog(db: Db): Promise<void> {
  const { rows } = await sql`
    select from pg_ls_waldir() where name >= pg_walfile_name(pg_current_wal_insert_lsn())`.execute(db);
  for (let left = rows.length; left > 0; left--) {
    // A switch does nothing unless something was logged since the last.
    await sql`select pg_logical_emit_message(false, 'saydo', ''), pg_switch_wal()`.execute(db);
  }
  await sql`checkpoint`.execute(db);
}
