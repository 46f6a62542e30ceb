import { sql } from 'kysely';
import type { Db } from '../../../platform/database/database.js';

export interface SpanRow {
  trace_id: string;
  hash: string;
  /** JSON text, so it has no line break. */
  document: string;
}

/** Inserts those that are new, and returns their hashes. Hold the locks of their traces. */
export async function insertSpans(db: Db, projectId: number, spans: SpanRow[]): Promise<Set<string>> {
  if (!spans.length) return new Set();
  // Values are sent as lines, because escaping them as an array would double every backslash in the nested
  // JSON.
  const lines = (column: keyof SpanRow) =>
    sql`string_to_array(${spans.map((span) => span[column]).join('\n')}::text, E'\n')`;
  const { rows } = await sql<{ hash: string }>`
    insert into spans (project_id, trace_id, hash, document)
    select ${projectId}, * from unnest(${lines('trace_id')}, ${lines('hash')}, ${lines('document')})
    on conflict do nothing returning hash`.execute(db);
  return new Set(rows.map(({ hash }) => hash));
}

function spansOf(db: Db, projectId: number, traceIds: string[]) {
  return db
    .selectFrom('spans')
    .where('project_id', '=', projectId)
    .where('document', '<>', '')
    .where('trace_id', '=', sql<string>`any(${traceIds}::text[])`);
}

export function selectSpans(db: Db, projectId: number, traceIds: string[]): Promise<SpanRow[]> {
  return spansOf(db, projectId, traceIds).select(['trace_id', 'hash', 'document']).execute();
}

/** The bytes of each trace's spans. */
export async function selectSpanSizes(
  db: Db,
  projectId: number,
  traceIds: string[],
): Promise<Map<string, number>> {
  const rows = await spansOf(db, projectId, traceIds)
    .select(['trace_id', sql<number>`sum(octet_length(document))`.as('bytes')])
    .groupBy('trace_id')
    .execute();
  return new Map(rows.map(({ trace_id, bytes }) => [trace_id, bytes]));
}

/** The hash stays, so that an exporter's retry is still known. */
export async function updateSpan(
  db: Db,
  projectId: number,
  { trace_id, hash, document }: SpanRow,
): Promise<void> {
  await db
    .updateTable('spans')
    .set({ document })
    .where('project_id', '=', projectId)
    .where('trace_id', '=', trace_id)
    .where('hash', '=', hash)
    .execute();
}

/** Deletes some of the traces that have made no interaction within a day, and says how many. */
export async function deleteStrayTraces(db: Db, projectId: number): Promise<number> {
  const { rows } = await sql<{ n: number }>`
    with gone as (
      delete from traces where project_id = ${projectId} and trace_id in (
        select trace_id from traces
        where project_id = ${projectId} and built_into is null and not erased and not expired and pending_since is null
          and received_at < now() - interval '1 day'
        limit 5000 for update skip locked)
      returning trace_id
    ), emptied as (delete from spans where project_id = ${projectId} and trace_id in (select trace_id from gone))
    select count(*) as n from gone`.execute(db);
  return rows[0]?.n ?? 0;
}
