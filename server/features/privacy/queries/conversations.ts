// What is stored of whole conversations, for masking it in place.
import { sql } from 'kysely';
import { storable } from '../../../core/text.js';
import { anyId } from '../../../platform/database/any-id.js';
import type { Db } from '../../../platform/database/database.js';
import { familyIds, type NewRevision } from '../../revisions/index.js';

const BATCH_INTERACTIONS = 200;
const BATCH_BYTES = 4_000_000;

/** The next interactions that are no aliases. There are fewer where their revisions are large. */
export async function selectNextHeads(db: Db, projectId: number, after: number): Promise<number[]> {
  const { rows } = await sql<{ id: number }>`
    select id from (
      select id, sum(bytes) over (order by id) - bytes as bytes_before from (
        select id, (select sum(octet_length(document)) from revisions where interaction_id = i.id) as bytes
        from interactions i where project_id = ${projectId} and merged_into is null and id > ${after}
        order by id limit ${BATCH_INTERACTIONS}) batch
    ) sized where bytes_before < ${BATCH_BYTES} order by id`.execute(db);
  return rows.map(({ id }) => id);
}

/** Every revision that has content, of these interactions and their aliases. */
export function selectFamilyDocuments(db: Db, heads: number[]) {
  return db
    .selectFrom('interactions as i')
    .innerJoin('revisions as r', 'r.interaction_id', 'i.id')
    .select(['r.id', 'r.interaction_id', 'r.document', 'i.external_id'])
    .select(sql<number>`coalesce(i.merged_into, i.id)`.as('head'))
    .where('i.id', 'in', familyIds(heads))
    .where('r.document', '<>', '')
    .orderBy('r.id')
    .execute();
}

/** Those of the revisions that follow another, each with that one's document. */
export function selectWithPrevious(db: Db, revisionIds: number[]) {
  return db
    .selectFrom('revisions as r')
    .innerJoin('revisions as p', (join) =>
      join.onRef('p.interaction_id', '=', 'r.interaction_id').on('p.number', '=', sql<number>`r.number - 1`),
    )
    .select(['r.interaction_id as head', 'r.document', 'p.document as previous'])
    .where('r.id', '=', anyId(revisionIds))
    .execute();
}

/** Each revision keeps its hashes, on which labels and results rest, and is known by the new ones too. */
export async function updateDocuments(db: Db, revisions: [number, NewRevision][]): Promise<void> {
  if (!revisions.length) return;
  const rows = revisions.map(([id, { columns }]) => ({
    ...columns,
    id,
    tenant: columns.tenant && storable(columns.tenant),
    release: columns.release && storable(columns.release),
  }));
  await sql`with masked as (
      update revisions r set
        (document, summary, search_text, tenant, release) = (m.document, m.summary, m.search_text, m.tenant, m.release),
        other_hashes = r.other_hashes || m.content_hash || m.evidence_hash,
        portable_hash = coalesce(m.portable_hash, m.content_hash)
      from json_populate_recordset(null::revisions, ${JSON.stringify(rows)}::text::json) m
      where r.id = m.id and r.id = ${anyId(revisions.map(([id]) => id))}
      returning r.interaction_id, r.number, r.tenant, r.release
    ), renamed as (
      update interactions i set tenant = masked.tenant, release = masked.release from masked
      where i.id = masked.interaction_id and i.revision = masked.number
        and (i.tenant, i.release) is distinct from (masked.tenant, masked.release)
      returning project_id, occurred_at
    )
    insert into changed_days (project_id, day)
    select distinct project_id, date_trunc('day', occurred_at, 'UTC') from renamed`.execute(db);
}

export function selectJoinedReceipts(db: Db, interactionIds: number[]) {
  return db
    .selectFrom('receipt_joins')
    .select(['receipt_id', 'interaction_id'])
    .where('interaction_id', '=', anyId(interactionIds))
    .execute();
}

/** The traces of these conversations, or else those that are part of none. */
export function selectTraceIds(db: Db, projectId: number, conversations?: string[]) {
  const traces = db
    .selectFrom('traces')
    .select(['trace_id', 'conversation'])
    .where('project_id', '=', projectId);
  return (
    conversations
      ? traces.where('conversation', '=', sql<string>`any(${conversations}::text[])`)
      : traces.where('built_into', 'is', null).where('erased', '=', false)
  ).execute();
}

/** The spans keep their hashes, so that an exporter's retry is still known. */
export async function rewriteSpans(
  db: Db,
  projectId: number,
  traceIds: string[],
  change: (document: string) => string,
): Promise<void> {
  const own = sql`project_id = ${projectId} and trace_id = any(${traceIds}::text[])`;
  const { rows } = await sql<{ hash: string; document: string }>`
    select hash, document from spans where ${own} and document <> ''`.execute(db);
  const changed = rows.flatMap(({ hash, document }) => {
    const becomes = change(document);
    return becomes === document ? [] : { known_by: hash, becomes };
  });
  if (!changed.length) return;
  await sql`update spans set document = becomes
    from json_to_recordset(${JSON.stringify(changed)}::text::json) changed (known_by text, becomes text)
    where ${own} and hash = known_by collate "C"`.execute(db);
}
