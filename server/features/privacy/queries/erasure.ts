import { sql } from 'kysely';
import { storable } from '../../../core/text.js';
import type { Db } from '../../../platform/database/database.js';
import { deleteReplies } from '../../detection/index.js';
import { familyIds } from '../../revisions/index.js';

export async function selectErased(db: Db, projectId: number, ids: string[]): Promise<string[]> {
  const rows = await db
    .selectFrom('interactions')
    .select('external_id')
    .where('project_id', '=', projectId)
    .where('external_id', '=', sql<string>`any(${ids.map(storable)}::text[])`)
    .where('erased_at', 'is not', null)
    .where('expired', '=', false)
    .execute();
  return rows.map(({ external_id }) => external_id);
}

/**
 * Removes the content of these interactions and of their aliases. Call it in a transaction.
 * `erased(row)` is what the triggers allow of each table; see the migration.
 */
export async function eraseContent(
  db: Db,
  projectId: number,
  heads: number[],
  expired: boolean,
): Promise<void> {
  const members = await db
    .updateTable('interactions')
    .set({ erased_at: sql`now()`, expired, receipt_keys: [] })
    .where('id', 'in', familyIds(heads))
    .returning(['id', 'external_id'])
    .execute();
  const [ids, names] = [members.map(({ id }) => id), members.map(({ external_id }) => external_id)];
  const revisions = sql`(select id from revisions where interaction_id = any(${ids}::bigint[]))`;
  const { rows: emptied } = await sql<{
    id: number;
  }>`update revisions set document = '', summary = '', search_text = ''
    where id in ${revisions} returning id`.execute(db);
  await deleteReplies(
    db,
    projectId,
    emptied.map(({ id }) => id),
  );
  const statements = [
    sql`update results set detail = erased(results) ->> 'detail' where revision_id in ${revisions}`,
    sql`update labels set note = null, reason = erased(labels) ->> 'reason' where revision_id in ${revisions}`,
    sql`update exclusions set note = '' where revision_id in ${revisions}`,
    sql`update referrals set note = '' where revision_id in ${revisions}`,
    sql`update findings set amount = null where amount is not null and revision_id in ${revisions}`,
    sql`update follow_ups set note = null where interaction_id = any(${ids}::bigint[])`,
    sql`delete from leases where revision_id in ${revisions}`,
    // Another conversation that has the receipt too keeps it for as long as it keeps its own content.
    sql`update receipts set document = '', keys = '{}', id_tokens = null
      where id in (select receipt_id from receipt_joins where interaction_id = any(${ids}::bigint[]))
        and not exists (
          select from receipt_joins j join interactions i on i.id = j.interaction_id
          where j.receipt_id = receipts.id and i.erased_at is null and i.merged_into is null)`,
  ];
  for (const statement of statements) await statement.execute(db);
  await (expired ? expireSpans : eraseSpans)(db, projectId, names);
}

/** The spans keep their hashes, so that a retry cannot bring the content back while new spans are taken. */
async function expireSpans(db: Db, projectId: number, externalIds: string[]): Promise<void> {
  const { rows } = await sql<{ trace_id: string }>`
    update traces set expired = true, built_into = null
    where project_id = ${projectId} and trace_id in (
      select trace_id from traces
      where project_id = ${projectId} and conversation = any(${externalIds}::text[]) and pending_since is null
      order by trace_id for update)
    returning trace_id`.execute(db);
  await sql`update spans set document = ''
    where project_id = ${projectId} and trace_id = any(${rows.map((row) => row.trace_id)}::text[])
      and document <> ''`.execute(db);
}

/**
 * Deletes the raw spans and logs behind the interactions with these ids. Their traces stay, marked, so that
 * an exporter's retry cannot bring the content back. Call it in a transaction.
 */
export async function eraseSpans(db: Db, projectId: number, externalIds: string[]): Promise<void> {
  const { rows } = await sql<{ trace_id: string }>`
    update traces set erased = true, pending_since = null
    where project_id = ${projectId} and trace_id in (
      select trace_id from traces
      where project_id = ${projectId}
        and (conversation = any(${externalIds}::text[]) or trace_id = any(${externalIds}::text[])
          or (pending_since is not null and built_into = any(${externalIds}::text[])))
      order by trace_id for update)
    returning trace_id`.execute(db);
  await sql`delete from spans
    where project_id = ${projectId} and trace_id = any(${rows.map((row) => row.trace_id)}::text[])`.execute(
    db,
  );
}

/** A note on a group of findings is stored with each of them. */
export async function eraseSharedNotes(db: Db, projectId: number, heads: number[]): Promise<void> {
  await sql`update follow_ups set note = 'The note was erased with another conversation.'
    where note is not null and detector_id in (select id from detectors where project_id = ${projectId})
      and (resolved_by, resolved_at) in (
        select resolved_by, resolved_at from follow_ups where interaction_id in ${familyIds(heads)})`.execute(
    db,
  );
}

export async function selectFileNames(db: Db, projectId: number): Promise<string[]> {
  const rows = await db
    .selectFrom('imports')
    .select('file')
    .distinct()
    .where('project_id', '=', projectId)
    .execute();
  return rows.map(({ file }) => file);
}

/** Those of the words that a search would find in any revision of these interactions. */
export async function selectWordsHeld(db: Db, heads: number[], words: string[]): Promise<string[]> {
  const { rows } = await sql<{ word: string }>`
    select distinct word from revisions, regexp_split_to_table(search_text, '[[:space:][:punct:]]+') word
    where interaction_id in ${familyIds(heads)} and word = any(${words}::text[])`.execute(db);
  return rows.map(({ word }) => word);
}

/** The names of the files that stored these interactions and no other. */
export async function selectOwnFiles(db: Db, projectId: number, heads: number[]): Promise<string[]> {
  const { rows } = await sql<{ file: string }>`
    select file from imports f
    join revisions r on r.interaction_id in ${familyIds(heads)} and r.created_at between f.started_at and f.progressed_at
    where f.project_id = ${projectId} and f.day is null and f.created + f.updated > 0
    group by f.id having count(*) >= f.created + f.updated`.execute(db);
  return rows.map(({ file }) => file);
}
