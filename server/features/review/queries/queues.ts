import { sql, type Insertable } from 'kysely';
import { anyId } from '../../../platform/database/any-id.js';
import type { Db } from '../../../platform/database/database.js';
import type { Tables } from '../../../platform/database/tables.js';
import { isStale, labelsInForce } from '../../labels/index.js';
import type { Queue } from '../queue.js';
import { isExcluded } from './skip-exclude-refer.js';

/** Returns the queue's id, or undefined if the name is taken. */
export async function insertQueue(db: Db, queue: Insertable<Tables['queues']>): Promise<number | undefined> {
  const row = await db
    .insertInto('queues')
    .values(queue)
    .onConflict((conflict) => conflict.doNothing())
    .returning('id')
    .executeTakeFirst();
  return row?.id;
}

const versionNamed = (column: string) => sql<string | null>`(select d.name || '@' || v.number
  from detector_versions v join detectors d on d.id = v.detector_id where v.id = ${sql.ref(column)})`;

/** A project's queues, newest first, or just the one called `name`. */
export function selectQueues(db: Db, projectId: number, name?: string): Promise<Queue[]> {
  return db
    .selectFrom('queues as q')
    .innerJoin('questions', 'questions.id', 'q.question_id')
    .select([
      'q.id',
      'q.name',
      'q.strategy',
      'q.created_at',
      'q.question_id',
      'questions.name as question',
      versionNamed('q.version_id').as('detector'),
      versionNamed('q.against_id').as('against'),
      sql<number | null>`(select seed from draws where queue_id = q.id order by id desc limit 1)`.as('seed'),
      sql<boolean>`q.closed_at is not null`.as('closed'),
    ])
    .where('q.project_id', '=', projectId)
    .$if(name !== undefined, (query) => query.where('q.name', '=', name ?? ''))
    .orderBy('q.id', 'desc')
    .execute();
}

export async function updateClosed(db: Db, queueId: number, closed: boolean): Promise<void> {
  await db
    .updateTable('queues')
    .set({ closed_at: closed ? sql`now()` : null })
    .where('id', '=', queueId)
    .execute();
}

export type NewItem = Required<Omit<Insertable<Tables['queue_items']>, 'queue_id' | 'position'>>;

/**
 * Appends the items, and returns their interactions' ids in order, without the ones whose answer is known.
 * Hold the project's lock on queues.
 */
export async function insertItems(db: Db, queueId: number, items: NewItem[]): Promise<string[]> {
  const { rows } = await sql<{ external_id: string }>`
    with added as (
      insert into queue_items (queue_id, position, revision_id, needed, after_label, not_for, hints, known)
      select ${queueId}::int,
        (select coalesce(max(position), 0) from queue_items where queue_id = ${queueId})
          + row_number() over (order by ordinality),
        revision_id, needed, after_label, not_for, hints, known
      from rows from (json_to_recordset(${JSON.stringify(items)}::text::json)
        as (revision_id bigint, needed int, after_label bigint, not_for int, hints boolean, known boolean))
        with ordinality as given
      returning *
    )
    select i.external_id from added
    join revisions r on r.id = added.revision_id
    join interactions i on i.id = r.interaction_id
    where not known order by position`.execute(db);
  return rows.map(({ external_id }) => external_id);
}

/** The queue's settings for reviewers and hints, and how many items it has. */
export function selectAssignments(db: Db, queueId: number) {
  return db
    .selectFrom('queues')
    .select(['reviewers', 'overlap', 'unhinted'])
    .select(
      sql<number>`(select count(*) from queue_items where queue_id = queues.id and not known)`.as('size'),
    )
    .where('id', '=', queueId)
    .executeTakeFirstOrThrow();
}

/** Those of the revisions whose interaction is not in the queue yet, under its own id or one that was merged into it. */
export async function selectUnqueued(db: Db, queueId: number, revisionIds: number[]): Promise<Set<number>> {
  const { rows } = await sql<{ id: number }>`
    select id from revisions where id = ${anyId(revisionIds)} and interaction_id not in (
      select coalesce(i.merged_into, i.id) from queue_items item
      join revisions r on r.id = item.revision_id
      join interactions i on i.id = r.interaction_id
      where item.queue_id = ${queueId})`.execute(db);
  return new Set(rows.map(({ id }) => id));
}

/** Current revisions that are not excluded, and whose label in force was adjudicated under this guideline. */
export async function selectAdjudicated(db: Db, questionId: number, guideline: number): Promise<number[]> {
  const { rows } = await sql<{ id: number }>`
    select r.id from ${labelsInForce(questionId)}
    join interactions i on i.id = f.interaction_id and i.erased_at is null
    join revisions r on r.interaction_id = i.id and r.number = i.revision
    where f.adjudicated and f.guideline_number = ${guideline} and not ${isStale}
      and not ${isExcluded(questionId, 'r.id')}`.execute(db);
  return rows.map(({ id }) => id);
}
