import { sql } from 'kysely';
import { parseJson, stringifyJson } from '../../../core/json.js';
import type { ReceiptEvent, WaitingReceipt } from '../../../core/receipt.js';
import type { Db } from '../../../platform/database/database.js';
import { currentRevisions, UNJOINED, waitingReceipts } from '../../revisions/index.js';

export interface StoredReceipt {
  id: number;
  interaction: string | null;
  event: ReceiptEvent;
}

export interface NewReceipt {
  hash: string;
  interaction?: string;
  keys: number[];
  event: ReceiptEvent;
}

function withEvent<Row extends { document: string }>({ document, ...row }: Row) {
  return { ...row, event: parseJson(document) as unknown as ReceiptEvent };
}

function kept(db: Db, projectId: number) {
  return db.selectFrom('receipts').where('project_id', '=', projectId).where('document', '<>', '');
}

/** The receipts that name one of these interactions. */
export async function selectReceiptsNaming(
  db: Db,
  projectId: number,
  ids: string[],
): Promise<StoredReceipt[]> {
  const rows = await kept(db, projectId)
    .select(['id', 'interaction', 'document'])
    .where('interaction', '=', sql<string>`any(${ids}::text[])`)
    .execute();
  return rows.map(withEvent);
}

/** The receipts that name no interaction, and whose id has one of these keys. */
export async function selectReceiptsKeyed(
  db: Db,
  projectId: number,
  keys: number[],
): Promise<StoredReceipt[]> {
  if (!keys.length) return [];
  const rows = await kept(db, projectId)
    .select(['id', 'interaction', 'document'])
    .where('keys', '&&', sql<number[]>`${keys}::integer[]`)
    .execute();
  return rows.map(withEvent);
}

/** For each of these hashes, the receipts that are for the same conversation as its own, in order of arrival. */
export async function selectRelatedReceipts(db: Db, projectId: number, hashes: string[]) {
  const { rows: groups } = await sql<{ hash: string; ids: string }>`
    select own.hash, string_agg(related.id::text, ' ' order by related.id) as ids
    from receipts own, lateral (
      select id from receipts where project_id = own.project_id and interaction = own.interaction
      union select id from receipts where project_id = own.project_id and keys && own.keys
      union select theirs.receipt_id from receipt_joins mine join receipt_joins theirs using (interaction_id)
        where mine.receipt_id = own.id) related
    where own.project_id = ${projectId} and own.hash = any(${hashes}::text[])
    group by own.hash having count(*) > 1`.execute(db);
  const idsOf = ({ ids }: { ids: string }) => ids.split(' ').map(Number);
  const rows = await kept(db, projectId)
    .select(['id', 'hash', 'document'])
    .where('id', '=', sql<number>`any(${[...new Set(groups.flatMap(idsOf))]}::bigint[])`)
    .execute();
  const byId = new Map(rows.map((row) => [row.id, withEvent(row)]));
  return new Map(groups.map((group) => [group.hash, idsOf(group).flatMap((id) => byId.get(id) ?? [])]));
}

export async function insertJoins(
  db: Db,
  projectId: number,
  joins: { receipt: number; interaction: string }[],
): Promise<void> {
  if (!joins.length) return;
  const [receipts, ids] = [joins.map(({ receipt }) => receipt), joins.map(({ interaction }) => interaction)];
  await sql`
    insert into receipt_joins
    select j.receipt_id, i.id from unnest(${receipts}::bigint[], ${ids}::text[]) as j (receipt_id, external_id)
    join interactions i on i.project_id = ${projectId} and i.external_id = j.external_id
    on conflict do nothing`.execute(db);
}

/** Stores those that are new, and returns their hashes. */
export async function insertReceipts(
  db: Db,
  projectId: number,
  receipts: NewReceipt[],
): Promise<Set<string>> {
  if (!receipts.length) return new Set();
  const rows = await db
    .insertInto('receipts')
    .values(
      receipts.map(({ event, ...row }) => ({
        ...row,
        project_id: projectId,
        document: stringifyJson(event),
      })),
    )
    .onConflict((conflict) => conflict.doNothing())
    .returning('hash')
    .execute();
  return new Set(rows.map(({ hash }) => hash));
}

export async function updateReceipts(db: Db, receipts: StoredReceipt[]): Promise<void> {
  if (!receipts.length) return;
  const [ids, documents] = [receipts.map(({ id }) => id), receipts.map(({ event }) => stringifyJson(event))];
  await sql`
    update receipts set document = given.document
    from unnest(${ids}::bigint[], ${documents}::text[]) as given (id, document)
    where receipts.id = given.id`.execute(db);
}

/** The current revisions of the interactions that have one of these ids, or one of these receipt keys. */
export async function selectRevisionsForReceipts(
  db: Db,
  projectId: number,
  ids: string[],
  keys: number[],
): Promise<number[]> {
  const rows = await currentRevisions(db, projectId)
    .select('r.id')
    .where('i.erased_at', 'is', null)
    .where(sql<boolean>`(i.external_id = any(${ids}::text[]) or i.receipt_keys && ${keys}::integer[])`)
    .orderBy('i.id')
    .execute();
  return rows.map(({ id }) => id);
}

/** For each of these hashes that is stored, whether its receipt still waits. */
export async function selectWaitingByHash(
  db: Db,
  projectId: number,
  hashes: string[],
): Promise<Map<string, boolean>> {
  const rows = await db
    .selectFrom('receipts')
    .select(['hash', sql<boolean>`document <> '' and ${UNJOINED}`.as('waits')])
    .where('project_id', '=', projectId)
    .where('hash', '=', sql<string>`any(${hashes}::text[])`)
    .execute();
  return new Map(rows.map(({ hash, waits }) => [hash, waits]));
}

export async function countReceipts(db: Db, projectId: number): Promise<{ joined: number; waiting: number }> {
  const total = db.fn.countAll<number>().as('n');
  const all = await kept(db, projectId).select(total).executeTakeFirstOrThrow();
  const { n } = await waitingReceipts(db, projectId).select(total).executeTakeFirstOrThrow();
  return { joined: all.n - n, waiting: n };
}

/** Newest first. */
export async function selectWaiting(
  db: Db,
  projectId: number,
  limit: number,
  offset: number,
): Promise<WaitingReceipt[]> {
  const rows = await waitingReceipts(db, projectId)
    .select(['id', 'interaction', 'document', 'received_at'])
    .orderBy('id', 'desc')
    .limit(limit)
    .offset(offset)
    .execute();
  return rows.map(withEvent);
}
