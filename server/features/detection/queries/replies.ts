// The replies of remote detectors, under a hash of the request. A caller claims the hash before it pays for a reply.
import { sql } from 'kysely';
import type { Reply } from '../../../detectors/remote/judge.js';
import { anyId } from '../../../platform/database/any-id.js';
import type { Db } from '../../../platform/database/database.js';

/** A claim ends this long after its last renewal, so that a crash blocks nothing for longer. */
export const CLAIM_SECONDS = 10;
const CLAIM_END = sql<Date>`now() + make_interval(secs => ${CLAIM_SECONDS}::int)`;

export interface ReplyKey {
  projectId: number;
  hash: string;
}

const keyed = ({ projectId, hash }: ReplyKey) => sql<boolean>`project_id = ${projectId} and hash = ${hash}`;

export async function selectReply(db: Db, key: ReplyKey): Promise<Reply | undefined> {
  const row = await db.selectFrom('replies').select('reply').where(keyed(key)).executeTakeFirst();
  return row?.reply ? (JSON.parse(row.reply) as Reply) : undefined;
}

/** The stored reply, or else whether the caller may now buy it. `revisionIds` are what the request was made from. */
export async function claimReply(
  db: Db,
  key: ReplyKey,
  revisionIds: number[],
): Promise<Reply | 'claimed' | 'taken' | 'erased'> {
  const { rows } = await sql<{ erased: boolean; claimed: boolean; reply: string | null }>`
    with erased as (select from revisions where id = ${anyId(revisionIds)} and document = ''), claimed as (
      insert into replies (project_id, hash, revision_ids, expires_at)
      select ${key.projectId}::int, ${key.hash}::text, ${revisionIds}::bigint[], ${CLAIM_END}
      where not exists (select from erased)
      on conflict (project_id, hash) do update
        set revision_ids = excluded.revision_ids, reply = null, expires_at = excluded.expires_at
        where replies.expires_at < now()
      returning 1
    )
    select exists (select from erased) as erased, exists (select from claimed) as claimed,
      (select reply from replies where ${keyed(key)}) as reply`.execute(db);
  const [row] = rows;
  if (row?.erased) return 'erased';
  if (row?.claimed) return 'claimed';
  return row?.reply ? (JSON.parse(row.reply) as Reply) : 'taken';
}

export async function renewClaim(db: Db, key: ReplyKey): Promise<void> {
  await db
    .updateTable('replies')
    .set({ expires_at: CLAIM_END })
    .where(keyed(key))
    .where('reply', 'is', null)
    .execute();
}

export async function deleteClaim(db: Db, key: ReplyKey): Promise<void> {
  await db.deleteFrom('replies').where(keyed(key)).where('reply', 'is', null).execute();
}

/** Returns false if the claim is gone, as it is after erasure. */
export async function updateReply(db: Db, key: ReplyKey, reply: Reply): Promise<boolean> {
  // The owner may give the model a larger context, so "too long" does not hold for ever.
  const expires_at = reply.problem === 'too_long' ? sql<Date>`now() + interval '1 hour'` : null;
  const { numUpdatedRows } = await db
    .updateTable('replies')
    .set({ reply: JSON.stringify(reply), expires_at })
    .where(keyed(key))
    .where('reply', 'is', null)
    .executeTakeFirstOrThrow();
  return numUpdatedRows > 0;
}

export async function deleteReply(db: Db, key: ReplyKey): Promise<void> {
  await db.deleteFrom('replies').where(keyed(key)).execute();
}

/** Deletes all that a service has said of these revisions. For erasure and masking. */
export async function deleteReplies(db: Db, projectId: number, revisionIds: number[]): Promise<void> {
  if (!revisionIds.length) return;
  await sql`delete from replies
    where project_id = ${projectId} and revision_ids && ${revisionIds}::bigint[]`.execute(db);
  await sql`update remote_states set problem = regexp_replace(problem, '“.*”', 'with an error')
    where problem like '%“%' and detector_id in (select id from detectors where project_id = ${projectId})`.execute(
    db,
  );
}
