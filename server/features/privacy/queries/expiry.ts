import { sql } from 'kysely';
import type { Db } from '../../../platform/database/database.js';
import { currentRevisions, ownFamily, UNJOINED } from '../../revisions/index.js';

/** The revisions of `i` and of its aliases. */
const OWN = sql`(select id from revisions
  where interaction_id = ${ownFamily})`;

/** The open queues, each with the revisions that it holds: its items, and the frame that more are drawn from. */
function holdings(projectId: number) {
  return sql`(
    select q.name, item.revision_id from queues q join queue_items item on item.queue_id = q.id
    where q.project_id = ${projectId} and q.closed_at is null
    union all
    select q.name, m.revision_id from queues q join draws d on d.queue_id = q.id join draw_members m on m.draw_id = d.id
    where q.project_id = ${projectId} and q.closed_at is null)`;
}

/** Interactions with content and no label, whose last revision was stored before that time. */
function overdue(db: Db, projectId: number, before: Date) {
  return currentRevisions(db, projectId)
    .where('i.erased_at', 'is', null)
    .where('r.created_at', '<', before)
    .where(
      sql<boolean>`not exists (select from labels l
        where l.revision_id in ${OWN} and not exists (select from retractions where label_id = l.id))`,
    );
}

/** Each held revision's queue, with the interaction that the revision now belongs to. */
function held(projectId: number) {
  return sql`(select h.name, coalesce(o.merged_into, o.id) as head from ${holdings(projectId)} h
    join revisions v on v.id = h.revision_id join interactions o on o.id = v.interaction_id)`;
}

function due(db: Db, projectId: number, before: Date) {
  // Spans that have just come may be the conversation going on.
  const heardOf = sql`select conversation collate "default" from traces
    where project_id = ${projectId} and pending_since is not null`;
  return overdue(db, projectId, before)
    .where(sql<boolean>`not exists (select from ${held(projectId)} held where head = i.id)`)
    .where(sql<boolean>`i.external_id not in (${heardOf})`);
}

/** Overdue interactions that no open queue holds, with their current revisions. */
export function selectDue(db: Db, projectId: number, before: Date, limit: number) {
  return due(db, projectId, before)
    .select(['i.id as head', 'r.id as revision'])
    .orderBy('i.id')
    .limit(limit)
    .execute();
}

export async function countDue(db: Db, projectId: number, before: Date): Promise<number> {
  const { n } = await due(db, projectId, before)
    .select(db.fn.countAll<number>().as('n'))
    .executeTakeFirstOrThrow();
  return n;
}

/** The open queues that keep overdue content, and of how many interactions. */
export async function selectHolders(db: Db, projectId: number, before: Date) {
  const { rows } = await sql<{ queue: string; interactions: number }>`
    select name as queue, count(distinct head) as interactions from ${held(projectId)} held
    where head in ${overdue(db, projectId, before).select('i.id')}
    group by name order by name`.execute(db);
  return rows;
}

/** Deletes the unjoined receipts that were received before that time. */
export async function deleteWaitingReceipts(db: Db, projectId: number, before: Date): Promise<void> {
  await db
    .deleteFrom('receipts')
    .where('project_id', '=', projectId)
    .where('received_at', '<', before)
    .where('document', '<>', '')
    .where(UNJOINED)
    .execute();
}

/** Deletes the causes of rejections in the imports that ended before that time, since they quote the input. */
export async function deleteRejections(db: Db, projectId: number, before: Date): Promise<void> {
  const old = db
    .selectFrom('imports')
    .select('id')
    .where('project_id', '=', projectId)
    .where('progressed_at', '<', before);
  await db.deleteFrom('rejections').where('import_id', 'in', old).execute();
}
