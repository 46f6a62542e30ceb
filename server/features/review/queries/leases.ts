import { sql } from 'kysely';
import type { Db } from '../../../platform/database/database.js';
import { ensureReviewer, reviewerNamed } from '../../accounts/index.js';
import { LEASE_SECONDS } from '../queue.js';
import type { ReviewSessionKey } from './items.js';

/** A reviewer holds one item in a queue, so this ends their lease on any other. Hold the project's lock on labels. */
export async function upsertLease(
  db: Db,
  { queue, reviewer }: ReviewSessionKey,
  revisionId: number,
): Promise<void> {
  const lease = {
    revision_id: revisionId,
    expires_at: sql<Date>`clock_timestamp() + make_interval(secs => ${LEASE_SECONDS})`,
  };
  const reviewer_id = await ensureReviewer(db, reviewer);
  await db
    .insertInto('leases')
    .values({ ...lease, queue_id: queue.id, question_id: queue.question_id, reviewer_id })
    .onConflict((conflict) => conflict.columns(['queue_id', 'reviewer_id']).doUpdateSet(lease))
    .execute();
}

/** The reviewer's lease, or everybody's if none is named. */
export async function deleteLeases(db: Db, queueId: number, reviewer?: string): Promise<void> {
  await db
    .deleteFrom('leases')
    .where('queue_id', '=', queueId)
    .$if(reviewer !== undefined, (query) =>
      query.where('reviewer_id', '=', reviewerNamed(db, reviewer ?? '')),
    )
    .execute();
}

/** The position of the item that the reviewer took last, even if the lease has run out. */
export async function selectLeased(
  db: Db,
  { queue, reviewer }: ReviewSessionKey,
): Promise<number | undefined> {
  const row = await db
    .selectFrom('leases')
    .innerJoin('queue_items as item', (join) =>
      join
        .onRef('item.queue_id', '=', 'leases.queue_id')
        .onRef('item.revision_id', '=', 'leases.revision_id'),
    )
    .select('item.position')
    .where('leases.queue_id', '=', queue.id)
    .where('reviewer_id', '=', reviewerNamed(db, reviewer))
    .executeTakeFirst();
  return row?.position;
}
