import { sql } from 'kysely';
import { anyId } from '../../../platform/database/any-id.js';
import type { Db } from '../../../platform/database/database.js';
import { waitingReceipts } from '../../revisions/index.js';

/** The waiting receipts with these hashes, or all. */
export function selectWaiting(db: Db, projectId: number, hashes?: string[]) {
  const all = waitingReceipts(db, projectId).select(['id', 'document']);
  return (hashes ? all.where('hash', '=', sql<string>`any(${hashes}::text[])`) : all).execute();
}

/** The receipts that wait for one of these interactions, or for a result with one of these keys. */
export function selectWaitingFor(db: Db, projectId: number, interactions: string[], keys: number[]) {
  return waitingReceipts(db, projectId)
    .select(['id', 'interaction', 'document'])
    .where(sql<boolean>`(interaction = any(${interactions}::text[]) or keys && ${keys}::integer[])`)
    .execute();
}

/** Returns how many of them were still waiting. */
export async function deleteWaiting(db: Db, projectId: number, ids: number[]): Promise<number> {
  const { numDeletedRows } = await db
    .deleteFrom('receipts')
    .where('id', 'in', waitingReceipts(db, projectId).select('id').where('id', '=', anyId(ids)))
    .executeTakeFirst();
  return Number(numDeletedRows);
}

/** Returns those that are new. */
export async function insertMaskedIds(db: Db, projectId: number, tokens: string[]): Promise<string[]> {
  const { rows } = await sql<{ token: string }>`
    insert into masked_ids select ${projectId}, unnest(${tokens}::text[])
    on conflict do nothing returning token`.execute(db);
  return rows.map(({ token }) => token);
}

export async function selectReceiptsWith(db: Db, projectId: number, tokens: string[]): Promise<number[]> {
  if (!tokens.length) return [];
  const rows = await waitingReceipts(db, projectId)
    .select('id')
    .where(sql<boolean>`id_tokens && ${tokens}::text[]`)
    .execute();
  return rows.map(({ id }) => id);
}

export async function updateIdTokens(db: Db, receipts: { id: number; id_tokens: string[] }[]): Promise<void> {
  await sql`update receipts r set id_tokens = given.id_tokens
    from json_populate_recordset(null::receipts, ${JSON.stringify(receipts)}::text::json) given
    where r.id = given.id and r.id = ${anyId(receipts.map(({ id }) => id))}`.execute(db);
}

/** By receipt, the tokens of its values that are masked elsewhere in the project. */
export async function selectKnownTokens(db: Db, receiptIds: number[]): Promise<Map<number, string[]>> {
  if (!receiptIds.length) return new Map();
  const { rows } = await sql<{ id: number; tokens: string[] }>`
    select r.id, array_agg(m.token) as tokens
    from receipts r join masked_ids m on m.project_id = r.project_id and m.token = any(r.id_tokens)
    where r.id = ${anyId(receiptIds)} group by r.id`.execute(db);
  return new Map(rows.map(({ id, tokens }) => [id, tokens]));
}
