// The revisions that workers are to send to a remote detector, and how its calls have gone.
import { sql } from 'kysely';
import type { Version } from '../../../core/detector.js';
import { anyId } from '../../../platform/database/any-id.js';
import type { Db } from '../../../platform/database/database.js';
import { isQuiet, isSettled, sameEvidence } from '../../revisions/index.js';

const detectorOf = ({ id }: Version) => sql`(select detector_id from detector_versions where id = ${id})`;
const TODAY = sql`(now() at time zone 'UTC')::date`;

export async function insertRequested(db: Db, versionId: number, revisionIds: number[]): Promise<void> {
  await sql`insert into remote_queue (version_id, revision_id, live)
    select ${versionId}::int, unnest(${revisionIds}::bigint[]), false
    on conflict (version_id, revision_id) do update set live = false`.execute(db);
}

/**
 * Queues the share of these revisions whose evidence arrived after the version went live. An interaction's id decides
 * whether it is in the share, so that all its revisions are treated alike.
 */
export async function insertArrivals(db: Db, version: Version, share: number, revisionIds: number[]) {
  await sql`insert into remote_queue (version_id, revision_id, live)
    select ${version.id}::int, r.id, true from revisions r join interactions i on i.id = r.interaction_id
    where r.id = ${anyId(revisionIds)}
      and ('x' || left(encode(sha256(convert_to(i.external_id, 'UTF8')), 'hex'), 7))::bit(28)::int < ${share}::float8 * 2 ^ 28
      and (select min(created_at) from revisions where id = any(${sameEvidence('r.id')})) >=
        (select max(at) from live_changes where detector_id = ${detectorOf(version)})
    on conflict do nothing`.execute(db);
}

export async function selectDueVersions(db: Db) {
  const { rows } = await sql<{ version_id: number; live: boolean; id: number; name: string }>`
    select v.id as version_id, kinds.live, p.id, p.name
    from detector_versions v join detectors d on d.id = v.detector_id join projects p on p.id = d.project_id,
      (values (true), (false)) kinds (live)
    where v.kind in ('llm', 'http')
      and not (kinds.live and exists (select from remote_states where detector_id = d.id and paused_until > now()))
      and exists (
      select from remote_queue q where q.version_id = v.id and q.live = kinds.live and due_at <= now())`.execute(
    db,
  );
  return rows.map(({ version_id, live, ...project }) => ({ versionId: version_id, live, project }));
}

/**
 * Takes the next row, which comes due again if its worker dies. `wanted` is false if it needs no call any more.
 * A conversation that has been updated is not `ready` until it is quiet, so that not every turn is paid for.
 */
export async function takeNext(db: Db, versionId: number, live: boolean) {
  const { rows } = await sql<{ id: number; wanted: boolean; ready: boolean }>`
    with taken as (
      update remote_queue set due_at = now() + interval '20 seconds'
      where (version_id, revision_id) = (
        select version_id, revision_id from remote_queue
        where version_id = ${versionId} and live = ${live} and due_at <= now()
        order by place limit 1 for update skip locked)
      returning revision_id, live
    )
    select r.id, not live or (${isSettled} and (r.number = 1 or ${isQuiet})) as ready,
      (not live or (r.number = i.revision and i.merged_into is null))
        and not exists (select from results where version_id = ${versionId} and revision_id = r.id) as wanted
    from taken join revisions r on r.id = revision_id join interactions i on i.id = r.interaction_id`.execute(
    db,
  );
  return rows[0];
}

export async function deleteQueued(
  db: Db,
  versionId: number,
  which: { revisionId?: number; live?: boolean } = {},
) {
  const { revisionId, live } = which;
  await db
    .deleteFrom('remote_queue')
    .where('version_id', '=', versionId)
    .$if(revisionId !== undefined, (all) => all.where('revision_id', '=', revisionId ?? 0))
    .$if(live !== undefined, (all) => all.where('live', '=', live ?? false))
    .execute();
}

export async function countRequested(db: Db, versionId: number): Promise<number> {
  const { rows } = await sql<{ n: number }>`select count(*) as n from remote_queue
    where version_id = ${versionId} and not live`.execute(db);
  return rows[0]?.n ?? 0;
}

export async function hasRequested(db: Db, versionId: number): Promise<boolean> {
  const { rows } =
    await sql`select from remote_queue where version_id = ${versionId} and not live limit 1`.execute(db);
  return rows.length > 0;
}

/** The first revision that the live version may still judge, if any waits. */
export async function selectFirstAwaited(
  db: Db,
  projectId: number,
  versionId: number,
): Promise<number | null> {
  const { rows } = await sql<{ id: number | null }>`select least(
    (select min(revision_id) from remote_queue where version_id = ${versionId} and live),
    (select min(one) from batches, unnest(revision_ids) one where project_id = ${projectId} and version_id is null)
  ) as id`.execute(db);
  return rows[0]?.id ?? null;
}

/** Counts one live call of the detector, unless the day's cap is reached. Days are in UTC. */
export async function countLiveCall(db: Db, version: Version, cap: number): Promise<boolean> {
  const { rows } = await sql`insert into remote_states as s (detector_id, day, live_calls)
    values (${detectorOf(version)}, ${TODAY}, 1)
    on conflict (detector_id) do update
      set day = excluded.day, live_calls = case when s.day = excluded.day then s.live_calls + 1 else 1 end
      where s.day is distinct from excluded.day or s.live_calls < ${cap}
    returning 1`.execute(db);
  return rows.length > 0;
}

export async function updateProblem(db: Db, version: Version, problem: string | null): Promise<void> {
  await sql`insert into remote_states (detector_id, problem, problem_at) values (${detectorOf(version)}, ${problem}, now())
    on conflict (detector_id) do update set problem = excluded.problem, problem_at = now()`.execute(db);
}

export async function refundLiveCall(db: Db, version: Version): Promise<void> {
  await sql`update remote_states set live_calls = live_calls - 1
    where detector_id = ${detectorOf(version)} and live_calls > 0`.execute(db);
}

/** Keeps the detector's live traffic waiting. Its row must exist. */
export async function updatePause(db: Db, version: Version, pauseMs: number): Promise<void> {
  await sql`update remote_states set paused_until = now() + make_interval(secs => ${pauseMs / 1000}::float8)
    where detector_id = ${detectorOf(version)}`.execute(db);
}

export interface RemoteState {
  liveCallsToday: number;
  /** Why workers last left interactions as not run, and when. */
  problem: string | null;
  problemAt: Date | null;
}

export async function selectRemoteState(db: Db, version: Version): Promise<RemoteState> {
  const { rows } = await sql<RemoteState>`
    select case when day = ${TODAY} then live_calls else 0 end as "liveCallsToday", problem, problem_at as "problemAt"
    from remote_states where detector_id = ${detectorOf(version)}`.execute(db);
  return rows[0] ?? { liveCallsToday: 0, problem: null, problemAt: null };
}
