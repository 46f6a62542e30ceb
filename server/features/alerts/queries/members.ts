// The interactions that wait for a detector's next window, and those that its windows have counted lately.
import { sql, type SqlBool } from 'kysely';
import type { Version } from '../../../core/detector.js';
import type { Verdict } from '../../../core/result.js';
import { anyId } from '../../../platform/database/any-id.js';
import type { Db } from '../../../platform/database/database.js';
import { currentRevisions, isQuiet, isSettled } from '../../revisions/index.js';
import type { RevisionIdRange } from './windows.js';

/** A detector's live version in its project. */
export interface Watched {
  projectId: number;
  version: Version;
}

export interface Member {
  interaction_id: number;
  release: string | null;
  occurred_at: Date;
  /** The time of its last event, else of its start. */
  happened_at: Date;
  verdict: Verdict;
  /** It happened or arrived over an hour ago. */
  overdue: boolean;
}

const AN_HOUR_AGO = sql`now() - interval '1 hour'`;

const own = ({ projectId, version }: Watched) =>
  sql<SqlBool>`m.project_id = ${projectId} and m.detector = ${version.name}`;

/** What happened before this time is history. The last hour never is, because live traffic comes out of order. */
const historyEnds = (reached: Date | null) =>
  reached ? sql`least(to_timestamp(${+reached / 1000}::float8), ${AN_HOUR_AGO})` : sql`'-infinity'`;

/** A record without times takes that of a late receipt, but cannot have happened after it first arrived. */
const happenedAt = sql`greatest(i.active_at, least(i.occurred_at,
  (select created_at from revisions where r.number > 1 and interaction_id = i.id and number = 1)))`;

/**
 * Takes in the revisions of the range. An interaction that was counted waits again only if its conversation went
 * on. Returns the windows that have a member whose evidence may have changed.
 */
export async function upsertMembers(db: Db, watched: Watched, range: RevisionIdRange, reached: Date | null) {
  const { projectId, version } = watched;
  const arrived = currentRevisions(db, projectId)
    .select(['i.id', 'r.id as revision_id', happenedAt.as('happened_at')])
    .where('r.id', '>', range.after)
    .where('r.id', '<=', range.through);
  const { rows } = await sql<{ window_id: number }>`
    with arrived as (${arrived}), added as (
      insert into alert_members (project_id, detector, interaction_id, happened_at)
      select ${projectId}, ${version.name}, id, happened_at from arrived join results x using (revision_id)
      where x.version_id = ${version.id} and x.revision_id > ${range.after} and x.verdict <> 'no_claim'
        and happened_at >= ${historyEnds(reached)}
      on conflict do nothing
    ), revised as (
      update alert_members m set happened_at = arrived.happened_at,
        window_id = case when arrived.happened_at <= m.happened_at then m.window_id end
      from arrived where ${own(watched)} and m.interaction_id = arrived.id
      returning window_id
    )
    select distinct window_id from revised where window_id is not null`.execute(db);
  return rows.map(({ window_id }) => window_id);
}

/** The current revisions of the members of a window, and of those that wait, which the version has not judged. */
export async function selectUnjudgedMembers(db: Db, watched: Watched, windowId = 0): Promise<number[]> {
  const { rows } = await sql<{ id: number }>`select r.id from alert_members m
    join interactions i on i.id = m.interaction_id and i.merged_into is null
    join revisions r on r.interaction_id = i.id and r.number = i.revision
    where ${own(watched)} and (m.window_id is null or m.window_id = ${windowId}) and i.erased_at is null
      and not exists (select from results where version_id = ${watched.version.id} and revision_id = r.id)`.execute(
    db,
  );
  return rows.map(({ id }) => id);
}

/**
 * After an import the table's statistics are far off. The subqueries keep Postgres from joining all that wait in
 * order to find the first.
 */
async function selectMembers(db: Db, watched: Watched, which: unknown, state: unknown, limit: number | null) {
  const { rows } = await sql<Member>`
    select m.interaction_id, m.happened_at, judged.release, judged.occurred_at, judged.verdict,
      least(m.happened_at, judged.created_at) < ${AN_HOUR_AGO} as overdue
    from (select * from alert_members m where ${own(watched)} and ${which}
      order by happened_at, interaction_id offset 0) m,
    lateral (select r.release, r.created_at, i.occurred_at, x.verdict
      from interactions i join revisions r on r.interaction_id = i.id and r.number = i.revision
      join results x on x.revision_id = r.id and x.version_id = ${watched.version.id}
      where i.id = m.interaction_id and i.merged_into is null and ${state} and x.verdict <> 'no_claim' offset 0) judged
    order by m.happened_at, m.interaction_id limit ${limit}`.execute(db);
  return rows;
}

/** The earliest of those that wait and have settled. */
export function selectWaiting(db: Db, watched: Watched, limit: number): Promise<Member[]> {
  return selectMembers(db, watched, sql`window_id is null`, sql`${isQuiet} and ${isSettled}`, limit);
}

export function selectCounted(db: Db, watched: Watched, windowId: number): Promise<Member[]> {
  return selectMembers(db, watched, sql`window_id = ${windowId}`, sql`true`, null);
}

export async function updateCounted(db: Db, watched: Watched, members: Member[], windowId: number) {
  await sql`update alert_members m set window_id = ${windowId}
    where ${own(watched)} and interaction_id = ${anyId(members.map(({ interaction_id }) => interaction_id))}`.execute(
    db,
  );
}

/** Forgets the interactions that have become history: those that wait, or those of windows before `windowId`. */
export async function deleteHistory(db: Db, watched: Watched, reached: Date | null, windowId?: number) {
  const which = windowId === undefined ? sql`window_id is null` : sql`window_id < ${windowId}`;
  await sql`delete from alert_members m
    where ${own(watched)} and ${which} and happened_at < ${historyEnds(reached)}`.execute(db);
}

export async function deleteMembers(db: Db, watched: Watched): Promise<void> {
  await sql`delete from alert_members m where ${own(watched)}`.execute(db);
}
