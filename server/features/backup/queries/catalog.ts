import { sql } from 'kysely';
import type { Db } from '../../../platform/database/database.js';
import type { Tables } from '../../../platform/database/tables.js';

/** Saydo's own tables. The schema may hold others, which are neither backed up nor touched. */
export const OWN_TABLES = Object.keys({
  projects: 0,
  reviewers: 0,
  questions: 0,
  guidelines: 0,
  imports: 0,
  rejections: 0,
  interactions: 0,
  revisions: 0,
  twins: 0,
  detectors: 0,
  detector_versions: 0,
  results: 0,
  queues: 0,
  draws: 0,
  draw_members: 0,
  queue_items: 0,
  skips: 0,
  labels: 0,
  retractions: 0,
  reports: 0,
  accounts: 0,
  members: 0,
  sessions: 0,
  password_attempts: 0,
  links: 0,
  tokens: 0,
  audit: 0,
  leases: 0,
  exclusions: 0,
  referrals: 0,
  practice: 0,
  traces: 0,
  spans: 0,
  receipts: 0,
  receipt_joins: 0,
  privacy: 0,
  masked_ids: 0,
  live_changes: 0,
  batches: 0,
  alert_rules: 0,
  alert_windows: 0,
  alert_members: 0,
  alert_changes: 0,
  deliveries: 0,
  findings: 0,
  follow_ups: 0,
  day_summaries: 0,
  changed_days: 0,
  help_desks: 0,
  standing_queues: 0,
  tools: 0,
  totals: 0,
  frame_summaries: 0,
  replies: 0,
  remote_queue: 0,
  remote_states: 0,
  consultations: 0,
} satisfies Record<keyof Tables, 0>);

export interface Column {
  name: string;
  type: string;
  identity: boolean;
}

/** The tables of the current schema, with the columns that can be written. */
export async function selectTables(db: Db): Promise<Map<string, Column[]>> {
  const { rows } = await sql<Column & { table: string }>`
    select relname::text as table, attname::text as name, format_type(atttypid, atttypmod) as type,
      attidentity <> '' as identity
    from pg_class c join pg_attribute a on a.attrelid = c.oid
    where relnamespace = (select oid from pg_namespace where nspname = current_schema()) and relkind = 'r'
      and attnum > 0 and not attisdropped and attgenerated = ''
    order by c.oid, attnum`.execute(db);
  const tables = new Map<string, Column[]>();
  for (const { table, ...column } of rows) tables.set(table, [...(tables.get(table) ?? []), column]);
  return tables;
}

const among = (tables: string[]) =>
  sql`any (array(select quote_ident(unnest(${tables}::text[]))::regclass::oid))`;

/** Disables the tables' foreign keys and triggers. The returned function restores them, which checks every row. */
export async function suspendRules(db: Db, tables: string[]): Promise<() => Promise<void>> {
  const { rows: keys } = await sql<{ table: string; name: string; definition: string }>`
    select relname::text as table, conname::text as name, pg_get_constraintdef(k.oid) as definition
    from pg_constraint k join pg_class c on c.oid = conrelid
    where contype = 'f' and conrelid = ${among(tables)}`.execute(db);
  for (const { table, name } of keys)
    await sql`alter table ${sql.id(table)} drop constraint ${sql.id(name)}`.execute(db);
  for (const table of tables) await sql`alter table ${sql.id(table)} disable trigger user`.execute(db);
  return async () => {
    for (const table of tables) await sql`alter table ${sql.id(table)} enable trigger user`.execute(db);
    for (const { table, name, definition } of keys) {
      await sql`alter table ${sql.id(table)} add constraint ${sql.id(name)} ${sql.raw(definition)}`.execute(
        db,
      );
    }
  };
}

/** Drops the tables and the functions of their triggers. */
export async function dropTables(db: Db, tables: string[]): Promise<void> {
  const { rows } = await sql<{ signature: string }>`select distinct tgfoid::regprocedure::text as signature
    from pg_trigger where not tgisinternal and tgrelid = ${among(tables)}`.execute(db);
  await sql`drop table ${sql.join(tables.map((table) => sql.id(table)))} cascade`.execute(db);
  for (const { signature } of rows) await sql`drop function ${sql.raw(signature)}`.execute(db);
}

/** Makes values read and write as the same text on any server. It holds until the transaction ends. */
export async function fixTextForms(db: Db): Promise<void> {
  await sql`select set_config('datestyle', 'iso, ymd', true), set_config('timezone', 'UTC', true),
    set_config('extra_float_digits', '3', true), set_config('intervalstyle', 'iso_8601', true),
    set_config('statement_timeout', '0', true), set_config('idle_in_transaction_session_timeout', '0', true)`.execute(
    db,
  );
}
