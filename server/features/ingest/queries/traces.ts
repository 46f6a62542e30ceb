// Writers lock a project's traces in the order of their ids, so that they cannot deadlock.
import { sql, type Selectable } from 'kysely';
import type { RecordDefaults } from '../../../core/interaction.js';
import type { Lack, ReceivedTrace } from '../../../core/telemetry.js';
import { storable } from '../../../core/text.js';
import { anyId } from '../../../platform/database/any-id.js';
import type { Db } from '../../../platform/database/database.js';
import type { Tables } from '../../../platform/database/tables.js';

export type Trace = Selectable<Tables['traces']>;
export type TraceUpdate = Pick<Trace, 'trace_id' | 'conversation' | 'rank' | 'has_root' | 'lost_spans'> &
  RecordDefaults;

/** Records that these traces have new spans, `posted` or from a file. They stay locked until the transaction ends. */
export async function upsertTraces(db: Db, projectId: number, updates: TraceUpdate[], posted: boolean) {
  const better = sql`(excluded.rank, excluded.conversation) < (traces.rank, traces.conversation)`;
  const { rows } = await sql<Pick<Trace, 'trace_id' | 'conversation' | 'erased'>>`
    insert into traces (project_id, trace_id, conversation, rank, has_root, lost_spans, release, tenant, posted_at)
    select ${projectId}, *, case when ${posted} then now() end from json_to_recordset(${JSON.stringify(updates)}::text::json)
      as updates (trace_id text, conversation text, rank smallint, has_root boolean, lost_spans boolean,
        release text, tenant text)
    order by trace_id collate "C"
    on conflict (project_id, trace_id) do update set
      conversation = case when ${better} then excluded.conversation else traces.conversation end,
      rank = least(excluded.rank, traces.rank),
      has_root = excluded.has_root or traces.has_root,
      lost_spans = excluded.lost_spans or traces.lost_spans,
      release = coalesce(excluded.release, traces.release),
      tenant = coalesce(excluded.tenant, traces.tenant),
      arrivals = traces.arrivals + 1,
      received_at = now(),
      posted_at = coalesce(excluded.posted_at, traces.posted_at),
      pending_since = case when not traces.erased then coalesce(traces.pending_since, now()) end
    returning trace_id, conversation, erased`.execute(db);
  return rows;
}

/** A trace has lost nothing once a file has given it again without a fault, with as many spans as are stored. */
export async function updateMended(db: Db, projectId: number, sizes: [string, number][]): Promise<void> {
  await sql`update traces set lost_spans = false, arrivals = arrivals + 1, pending_since = coalesce(pending_since, now())
    where project_id = ${projectId} and trace_id in (
      select t.trace_id from traces t
      join json_each_text(${JSON.stringify(Object.fromEntries(sizes))}::text::json) file on t.trace_id = file.key collate "C"
      where t.project_id = ${projectId} and t.lost_spans and not t.erased and file.value::integer >= (
        select count(*) from spans s where s.project_id = t.project_id and s.trace_id = t.trace_id)
      order by t.trace_id for update of t)`.execute(db);
}

/** How long a conversation must have been quiet, in seconds, and how long it may wait at most. */
export interface RebuildDelays {
  quiet: number;
  quietWithoutRoot: number;
  longest: number;
}

/** The conversations that have new spans, the longest waiting first. */
export async function selectPending(db: Db, projectId: number, delays?: RebuildDelays): Promise<string[]> {
  const ago = (seconds: unknown) => sql`now() - (${seconds})::float8 * interval '1 second'`;
  const { quiet, quietWithoutRoot, longest } = delays ?? {};
  const rows = await db
    .selectFrom('traces')
    .select('conversation')
    .where('project_id', '=', projectId)
    .where('pending_since', 'is not', null)
    .groupBy('conversation')
    .$if(delays !== undefined, (query) =>
      query.having(sql<boolean>`min(pending_since) < ${ago(longest)}
        or max(received_at) < case when bool_and(has_root) then ${ago(quiet)} else ${ago(quietWithoutRoot)} end`),
    )
    .orderBy(sql`min(pending_since), conversation`)
    .execute();
  return rows.map(({ conversation }) => conversation);
}

export function selectTraces(db: Db, projectId: number, conversations: string[]): Promise<Trace[]> {
  return db
    .selectFrom('traces')
    .selectAll()
    .where('project_id', '=', projectId)
    .where('conversation', '=', sql<string>`any(${conversations}::text[])`)
    .orderBy('trace_id')
    .execute();
}

/** The id of the interaction that each of these traces is part of, and likewise for the others of their sessions. */
export async function selectTraceOwners(db: Db, projectId: number, traceIds: string[]) {
  const named = await db
    .selectFrom('traces')
    .select('conversation')
    .distinct()
    .where('project_id', '=', projectId)
    .where('trace_id', '=', sql<string>`any(${traceIds.map(storable)}::text[])`)
    .execute();
  const rows = await selectTraces(
    db,
    projectId,
    named.map(({ conversation }) => conversation),
  );
  return new Map(rows.map((row) => [row.trace_id, row.built_into ?? row.conversation]));
}

export interface Built extends Pick<Trace, 'trace_id' | 'arrivals' | 'built_into'> {
  lacks: Lack[];
}

/** A trace that has received more spans since it was read stays pending. */
export async function updateBuilt(db: Db, projectId: number, built: Built[]): Promise<void> {
  await sql`select from traces
    where project_id = ${projectId} and trace_id = any(${built.map(({ trace_id }) => trace_id)}::text[])
    order by trace_id for update`.execute(db);
  await sql`update traces t
    set built_into = b.built_into, lacks = b.lacks,
      pending_since = case when t.arrivals <> b.arrivals then t.pending_since end
    from json_to_recordset(${JSON.stringify(built)}::text::json) as b (trace_id text, arrivals integer, built_into text, lacks text[])
    where t.project_id = ${projectId} and t.trace_id = b.trace_id collate "C"
      and t.trace_id = any(${built.map(({ trace_id }) => trace_id)}::text[])`.execute(db);
}

/**
 * Holds back those of the judged revisions that are flagged for a missing call, until `seconds` after their last
 * span was posted. That goes by the database's clock, because the agent's may be wrong.
 */
export async function updateArriving(db: Db, projectId: number, revisionIds: number[], seconds: number) {
  if (!revisionIds.length) return;
  await sql`
    with waiting as (
      select g.revision_id from findings g
      join detector_versions v on v.id = g.version_id join detectors d on d.id = v.detector_id
      where d.project_id = ${projectId} and g.revision_id = ${anyId(revisionIds)} and g.reason in ('no_action', 'partial')
    )
    update interactions i set arriving_until = case when r.id in (select * from waiting) then (
      select max(posted_at) + ${seconds} * interval '1 second' from traces
      where project_id = ${projectId} and conversation = i.external_id) end
    from revisions r
    where r.id = ${anyId(revisionIds)} and (r.interaction_id, r.number) = (i.id, i.revision)
      and (i.arriving_until is not null or r.id in (select * from waiting))`.execute(db);
}

export async function updateConversation(db: Db, projectId: number, from: string, to: string): Promise<void> {
  await sql`update traces set conversation = ${to} where project_id = ${projectId} and trace_id in (
    select trace_id from traces where project_id = ${projectId} and conversation = ${from}
    order by trace_id for update)`.execute(db);
}

export async function selectLastRevisionId(db: Db): Promise<number> {
  const { id } = await db.selectFrom('revisions').select(db.fn.max('id').as('id')).executeTakeFirstOrThrow();
  return id ?? 0;
}

/** What became of the interactions that hold these traces, since the revision with the given id. */
export async function countChanges(db: Db, projectId: number, traceIds: string[], since: number) {
  const { rows } = await sql<{ change: 'created' | 'updated' | 'unchanged'; n: number; incomplete: number }>`
    select change, count(*) as n, count(*) filter (where incomplete) as incomplete from (
      select bool_or(r.number = i.revision and not r.complete) as incomplete,
        case when min(r.id) > ${since} then 'created' when max(r.id) > ${since} then 'updated' else 'unchanged' end as change
      from interactions i join revisions r on r.interaction_id = i.id
      where i.project_id = ${projectId} and (i.erased_at is null or i.expired) and i.external_id in (
        select coalesce(built_into, case when expired then conversation end) collate "default"
        from traces where project_id = ${projectId} and trace_id = any(${traceIds}::text[]))
      group by i.id) changes
    group by change`.execute(db);
  return rows;
}

export async function selectLatestTraces(db: Db, projectId: number, limit: number): Promise<ReceivedTrace[]> {
  const { rows } = await sql<ReceivedTrace>`
    select trace_id as id, received_at, has_root, built_into, pending_since is not null as pending,
      (select count(*) from spans s where s.project_id = t.project_id and s.trace_id = t.trace_id) as spans
    from (select * from traces where project_id = ${projectId} and not erased and not (expired and built_into is null)
      order by received_at desc limit ${limit}) t
    order by received_at desc, trace_id`.execute(db);
  return rows;
}

/** What each of the conversations behind the latest traces lacks, newest first. */
export async function selectLacks(db: Db, projectId: number, traces: number) {
  const { rows } = await sql<{ id: string; lacks: Lack[] }>`
    select built_into as id, lacks from (
      select built_into, lacks, received_at from traces
      where project_id = ${projectId} and built_into is not null and not erased and pending_since is null
      order by received_at desc limit ${traces}) latest
    group by built_into, lacks order by max(received_at) desc, built_into`.execute(db);
  return rows;
}

/** The tools that the latest interactions called, the most used first. */
export async function selectTools(db: Db, projectId: number, interactions: number, limit: number) {
  const { rows } = await sql<{ name: string; conversations: number }>`
    select name, count(*) as conversations
    from (select id, revision from interactions where project_id = ${projectId} and merged_into is null
      order by id desc limit ${interactions}) i
    join revisions r on r.interaction_id = i.id and r.number = i.revision, unnest(r.tools) name
    group by name order by count(*) desc, name limit ${limit}`.execute(db);
  return rows;
}
