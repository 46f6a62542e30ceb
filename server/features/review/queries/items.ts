// The state of each item in a queue. It is always computed from the labels, so it cannot disagree with them.
import { sql } from 'kysely';
import type { Db } from '../../../platform/database/database.js';
import { isNotRetracted, isUnanswered } from '../../labels/index.js';
import { erasedAt, sameEvidence } from '../../revisions/index.js';
import { ITEM_STATES, type Item, type Progress, type Queue } from '../queue.js';

/** The part of a review session that queries need: the queue and the reviewer. */
export interface ReviewSessionKey {
  queue: Pick<Queue, 'id' | 'question_id'>;
  reviewer: string;
}

/**
 * The queue's items as a table `s`. An item has one place for each label that it needs. A person's label on the same
 * evidence fills a place, whether or not it was given in this queue. An unexpired lease reserves one, and so does a
 * question to an engineer.
 */
function states({ queue, reviewer }: ReviewSessionKey) {
  const me = sql`(select id from reviewers where name = ${reviewer})`;
  const aboutItem = sql`question_id = ${queue.question_id} and revision_id = any(same.ids)`;
  // These tables hold few items, so one hashed list is cheaper than a subquery for each item.
  const isIn = (table: string) =>
    sql`item.revision_id in (select unnest(${sameEvidence('x.revision_id')}) from ${sql.table(table)} x
      where question_id = ${queue.question_id})`;
  const anyErased = sql`exists (select from totals where erased > 0
    union all select from interactions where merged_into is not null
    union all select from interactions where expired_at is not null)`;
  const erased = sql`${anyErased} and (select ${erasedAt} is not null
    from revisions r join interactions i on i.id = r.interaction_id where r.id = item.revision_id)`;
  return sql`(
    select *,
      case when done then 'done' when excluded then 'excluded' when asked > 0 then 'with_engineer'
        when labels + kept + held::int >= needed then 'in_review' else 'open' end as state,
      not (excluded or labelled or asked_by_me or coalesce(not_for = ${me}, false)) and
        case when known then not ever_labelled else not done and labels + kept + least(asked, 1) < needed end as free
    from (
      select item.*, given.*, asking.*,
        is_adjudicated or cardinality(reviewer_ids) >= needed as done,
        cardinality(reviewer_ids) as labels,
        coalesce(${me} = any(reviewer_ids), false) as labelled,
        ${isIn('exclusions')} or ${erased} as excluded,
        case when ${isIn('leases')} then (select count(distinct reviewer_id) from leases where ${aboutItem}
          and expires_at > now() and reviewer_id is distinct from ${me} and reviewer_id <> all(reviewer_ids)) else 0 end as kept,
        ${isIn('leases')} and exists (select from leases where ${aboutItem} and expires_at > now()
          and reviewer_id = ${me} and reviewer_id <> all(reviewer_ids)) as held,
        exists (select from skips
          where queue_id = item.queue_id and position = item.position and reviewer_id = ${me}) as skipped
      from queue_items item,
      lateral (select ${sameEvidence('item.revision_id')} as ids offset 0) same,
      lateral (
        select coalesce(array_agg(distinct reviewer_id) filter (where l.id > after_label), '{}') as reviewer_ids,
          coalesce(bool_or(adjudicated and l.id > after_label), false) as is_adjudicated,
          coalesce(bool_or(reviewer_id = ${me}), false) as ever_labelled
        from labels l
        -- "+ 0" makes Postgres use the index on the revision. The index on the question would read all of its labels.
        where l.revision_id = any(same.ids) and l.question_id + 0 = ${queue.question_id}
          and l.source = 'person' and ${isNotRetracted('l.id')}
      ) given,
      lateral (
        -- Somebody who could not judge the item does not get it again once the engineer has answered.
        select count(*) filter (where ${isUnanswered}) as asked,
          coalesce(bool_or(reviewer_id = ${me} and (${isUnanswered} or answer_id > after_label)), false) as asked_by_me
        from referrals where ${aboutItem}
      ) asking
      where item.queue_id = ${queue.id}
    ) facts
  ) s`;
}

/** The items that `choice` picks from `s`, in order. */
function chosen(session: ReviewSessionKey, choice: unknown) {
  return sql<Item & { known: boolean }>`
    select position, revision_id, i.external_id as interaction, r.number as revision, r.summary, state, labels, needed,
      hints, after_label, free, held, labelled, skipped, known, is_adjudicated and not known as adjudicated
    from (select * from ${states(session)} ${choice}) picked
    join revisions r on r.id = picked.revision_id
    join interactions i on i.id = r.interaction_id
    order by position`;
}

export async function selectProgress(db: Db, session: ReviewSessionKey): Promise<Progress> {
  const byState = ITEM_STATES.map(
    (state) => sql`count(*) filter (where state = ${state}) as ${sql.id(state)}`,
  );
  // `offset 0` keeps the planner from working each state out anew for every count.
  const { rows } = await sql<Progress>`
    select count(*) as size, ${sql.join(byState)},
      coalesce(sum(case state when 'done' then needed when 'excluded' then 0 else labels end), 0) as labels,
      coalesce(sum(needed) filter (where state <> 'excluded'), 0) as needed,
      count(*) filter (where free and not skipped) as waiting,
      count(*) filter (where free and skipped) as skipped
    from (select state, needed, labels, free, skipped from ${states(session)} where not known offset 0) counted`.execute(
    db,
  );
  return rows[0] as Progress;
}

export async function selectItem(
  db: Db,
  session: ReviewSessionKey,
  position: number,
): Promise<Item | undefined> {
  return (await chosen(session, sql`where position = ${position}`).execute(db)).rows[0];
}

/** A page of the items, without those whose answer is known. */
export async function selectItems(
  db: Db,
  session: ReviewSessionKey,
  offset: number,
  limit: number,
): Promise<Item[]> {
  const page = sql`where not known order by position limit ${limit} offset ${offset}`;
  return (await chosen(session, page).execute(db)).rows;
}

/**
 * The first item that the reviewer can take. One with a known answer is offered only if an ordinary item is left too.
 */
export async function selectNextItem(db: Db, session: ReviewSessionKey): Promise<Item | undefined> {
  const first = async (condition: unknown) => {
    const next = sql`where ${condition} and free and not skipped order by position limit 1`;
    return (await chosen(session, next).execute(db)).rows[0];
  };
  const next = await first(sql`true`);
  return next?.known && !(await first(sql`not known`)) ? undefined : next;
}

export async function countModelLabelled(db: Db, queue: ReviewSessionKey['queue']): Promise<number> {
  const { rows } = await sql<{ n: number }>`
    select count(*) as n from queue_items item
    where queue_id = ${queue.id} and not known and exists (select from labels l
      where l.revision_id = any(${sameEvidence('item.revision_id')}) and l.question_id + 0 = ${queue.question_id}
        and l.source = 'model' and ${isNotRetracted('l.id')})`.execute(db);
  return rows[0]?.n ?? 0;
}
