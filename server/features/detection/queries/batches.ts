// The results that are still to be computed. These rows are the record of that work; a job only refers to
// one.
import { sql } from 'kysely';
import type { Db } from '../../../platform/database/database.js';
import { unjudged } from './results.js';

export const BATCH = 200;
/** How many batches of one run may be queued at once, and so how many workers can share it. */
const MAX_QUEUED_BATCHES = 32;

/** Queues the revisions for every live version. Call it in the transaction that stores them. */
export async function insertLiveBatch(db: Db, projectId: number, revisionIds: number[]): Promise<void> {
  if (!revisionIds.length) return;
  await db
    .insertInto('batches')
    .values({ project_id: projectId, revision_ids: sql`${revisionIds}::bigint[]` })
    .execute();
}

/** Regroups newly queued revisions into full batches, so that records sent one by one do not cost a job each. */
export async function regroupLiveBatches(db: Db): Promise<void> {
  await sql`
    with loose as (
      delete from batches where id in (select id from batches where job is null for update skip locked)
      returning project_id, revision_ids
    ), numbered as (
      select project_id, revision_id,
        (row_number() over (partition by project_id order by revision_id) - 1) / ${BATCH} as batch
      from loose, unnest(revision_ids) as revision_id
    )
    insert into batches (project_id, revision_ids, job)
    select project_id, array_agg(revision_id order by revision_id), gen_random_uuid()
    from numbered group by project_id, batch order by project_id, batch`.execute(db);
}

/**
 * Queues the revisions that the version has no result for, unless they are queued already. Hold the project's
 * lock on detectors.
 */
export async function insertRun(db: Db, projectId: number, versionId: number): Promise<void> {
  await sql`
    with wanted as (
      ${unjudged(db, projectId, versionId).select('r.id')}
      except select unnest(revision_ids) from batches where version_id = ${versionId}
    ), numbered as (select id, (row_number() over (order by id) - 1) / ${BATCH} as batch from wanted)
    insert into batches (project_id, version_id, revision_ids, job)
    select ${projectId}::int, ${versionId}::int, array_agg(id order by id), gen_random_uuid()
    from numbered group by batch order by batch`.execute(db);
}

/** With `through`, only the batches up to that id. */
export async function deleteRun(db: Db, versionId: number, through = Number.MAX_SAFE_INTEGER): Promise<void> {
  await db.deleteFrom('batches').where('version_id', '=', versionId).where('id', '<=', through).execute();
}

/** The next batches of each run. Priority falls with a batch's place, so that runs take turns. */
export async function selectNextBatches(db: Db): Promise<{ job: string; priority: number }[]> {
  const { rows } = await sql<{ job: string; priority: number }>`
    select job, -place as priority from (
      select job, row_number() over (partition by project_id, version_id order by id) as place
      from batches where job is not null
    ) as placed where place <= ${MAX_QUEUED_BATCHES}`.execute(db);
  return rows;
}

export function selectBatch(db: Db, job: string) {
  return db
    .selectFrom('batches as b')
    .innerJoin('projects as p', 'p.id', 'b.project_id')
    .select(['b.id', 'b.project_id', 'p.name as project', 'b.version_id'])
    .select(sql<number[]>`to_json(b.revision_ids)`.as('revisionIds'))
    .where('b.job', '=', job)
    .executeTakeFirst();
}

/** 0 if the version's run has no batch. */
export async function selectLastBatchId(db: Db, versionId: number): Promise<number> {
  const { id } = await db
    .selectFrom('batches')
    .select(sql<number>`coalesce(max(id), 0)`.as('id'))
    .where('version_id', '=', versionId)
    .executeTakeFirstOrThrow();
  return id;
}

export async function deleteBatch(db: Db, id: number): Promise<void> {
  await db.deleteFrom('batches').where('id', '=', id).execute();
}

/** How many revisions are queued for the version's own run or, if `versionId` is null, for all live versions. */
export async function countWaiting(db: Db, projectId: number, versionId: number | null): Promise<number> {
  const { n } = await db
    .selectFrom('batches')
    .select(sql<number>`coalesce(sum(cardinality(revision_ids)), 0)`.as('n'))
    .where('project_id', '=', projectId)
    .where('version_id', versionId === null ? 'is' : '=', versionId)
    .executeTakeFirstOrThrow();
  return n;
}
