// What a reviewer has done so far: for undoing, for going back, and for their pace.
import { sql } from 'kysely';
import type { Db } from '../../../platform/database/database.js';
import { reviewerNamed } from '../../accounts/index.js';
import { isNotRetracted } from '../../labels/index.js';
import type { Queue } from '../queue.js';

export const REVIEW_ACTIONS = ['label', 'skip', 'ask', 'exclude'] as const;

export interface ReviewAction {
  kind: (typeof REVIEW_ACTIONS)[number];
  position: number;
  label_id: number | null;
}

function ownLabels(db: Db, queue: Queue, reviewer: string) {
  return sql`(
    select l.id, l.recorded_at, l.guideline_number, item.position from labels l
    join queue_items item on item.queue_id = ${queue.id} and item.revision_id = l.revision_id
    where l.question_id = ${queue.question_id} and l.reviewer_id = ${reviewerNamed(db, reviewer)}
      and l.queue = ${queue.name} and ${isNotRetracted('l.id')}
  ) own`;
}

/** The reviewer's last action in the queue that has not been undone. */
export async function selectLastAction(
  db: Db,
  queue: Queue,
  reviewer: string,
): Promise<ReviewAction | undefined> {
  const mine = sql`reviewer_id = ${reviewerNamed(db, reviewer)}`;
  const onItem = sql`join queue_items item on item.queue_id = ${queue.id} and item.revision_id = x.revision_id
    where x.question_id = ${queue.question_id} and ${mine}`;
  const { rows } = await sql<ReviewAction>`
    select kind, position, label_id from (
      (select 'label' as kind, position, id as label_id, recorded_at as at
        from ${ownLabels(db, queue, reviewer)} order by id desc limit 1)
      union all select 'skip', position, null, skipped_at from skips where queue_id = ${queue.id} and ${mine}
      union all select 'ask', position, null, asked_at from referrals x ${onItem} and answer_id is null
      union all select 'exclude', position, null, excluded_at from exclusions x ${onItem}
    ) actions
    order by at desc, label_id desc nulls last
    limit 1`.execute(db);
  return rows[0];
}

/**
 * The item labelled before the one at `position`, in the order of the reviewer's first labels. By default, the last.
 */
export async function selectPrevious(
  db: Db,
  queue: Queue,
  reviewer: string,
  position = 0,
): Promise<number | undefined> {
  const { rows } = await sql<{ position: number }>`
    with firsts as (select position, min(id) as id from ${ownLabels(db, queue, reviewer)} group by position)
    select position from firsts
    where id < all (select id from firsts where position = ${position})
    order by id desc limit 1`.execute(db);
  return rows[0]?.position;
}

/** The guideline version of the reviewer's last label in the queue. */
export async function selectLastGuideline(
  db: Db,
  queue: Queue,
  reviewer: string,
): Promise<number | undefined> {
  const { rows } = await sql<{ guideline_number: number }>`
    select guideline_number from ${ownLabels(db, queue, reviewer)} order by id desc limit 1`.execute(db);
  return rows[0]?.guideline_number;
}

/** The reviewer's median time on their last hundred timed labels in any project. Null without any. */
export async function selectPace(db: Db, reviewer: string): Promise<number | null> {
  const { rows } = await sql<{ seconds: number | null }>`
    select percentile_cont(0.5) within group (order by seconds) as seconds from (
      select seconds from labels where reviewer_id = ${reviewerNamed(db, reviewer)} and seconds is not null
      order by id desc limit 100
    ) recent`.execute(db);
  return rows[0]?.seconds ?? null;
}
