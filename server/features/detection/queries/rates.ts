// Each query here is additive: its rows for two periods, summed by key, equal its rows for both together.
import { sql, type SqlBool } from 'kysely';
import type { Severity } from '../../../core/detector.js';
import type { Verdict } from '../../../core/result.js';
import { anyId } from '../../../platform/database/any-id.js';
import type { Db } from '../../../platform/database/database.js';
import { isArriving, isSettled } from '../../revisions/index.js';
import type { Grouping, GroupTally, Span } from '../rates.js';

/** A period can reach beyond the years 1 to 9999, which the embedded engine does not take as dates. */
export const at = (time: Date) => sql`to_timestamp(${+time / 1000}::float8)`;

/** The project's interactions `i` in any of the spans. Erased ones count too, and aliases do not. */
export function during(projectId: number, spans: Span | Span[]) {
  const ranges = [spans]
    .flat()
    .map(
      ({ from, to }) =>
        sql`(${from ? sql`i.occurred_at >= ${at(from)}` : sql`true`} and ${to ? sql`i.occurred_at < ${at(to)}` : sql`true`})`,
    );
  return sql<SqlBool>`i.project_id = ${projectId} and i.merged_into is null and (${sql.join(ranges, sql` or `)})`;
}

/** Interactions `i` with their current revisions `r`. */
const current = sql`interactions i join revisions r on r.interaction_id = i.id and r.number = i.revision`;

/**
 * For `join lateral`: the result on an erased revision from the version of the same detector that was live last
 * before the erasure. It stands in for a result that the given version can no longer compute. Without it, figures
 * would come only from what outlives expiry, which is the labelled interactions and so mostly the flagged ones.
 */
export function standIn(versionId: unknown, revisionId: unknown, erasedAt: unknown) {
  return sql`(select earlier.* from live_changes c
    join detector_versions live on (live.detector_id, live.number) = (c.detector_id, c.number)
    join results earlier on earlier.version_id = live.id and earlier.revision_id = ${revisionId}
    where c.detector_id = (select detector_id from detector_versions where id = ${versionId}) and c.at <= ${erasedAt}
    order by c.id desc limit 1)`;
}

/** The id of the version whose result counts for the revision `r` of `i`: the given one, or its stand-in. */
export function countingVersion(versionId: number) {
  return sql`case when i.erased_at is null
      or exists (select from results where version_id = ${versionId} and revision_id = r.id) then ${versionId}::int
    else (select version_id from ${standIn(versionId, sql`r.id`, sql`i.erased_at`)} x) end`;
}

/** By the id of each of the versions, that of the version whose result stands in for it. */
export async function selectStandIns(db: Db, versionIds: number[], revisionId: number, erasedAt: Date) {
  const { rows } = await sql<{ id: number; version_id: number }>`select v.id, x.version_id
    from unnest(${versionIds}::int[]) v (id), lateral ${standIn(sql`v.id`, revisionId, at(erasedAt))} x
    where not exists (select from results where version_id = v.id and revision_id = ${revisionId})`.execute(
    db,
  );
  return new Map(rows.map(({ id, version_id }) => [id, version_id]));
}

/** A table `x`: the versions' results on the current revisions in the spans, and those that stand in for them. */
function resultsIn(projectId: number, versionIds: number[], spans: Span[]) {
  const columns = sql`i.occurred_at, i.erased_at, coalesce(${isArriving}, false) as arriving, i.release, i.tenant,
    x.revision_id, x.verdict, x.claims, x.unsupported_claims, x.undecided_claims, x.claim_tools, x.claim_verdicts`;
  return sql`(
    select x.version_id, false as inherited, ${columns} from ${current} join results x on x.revision_id = r.id
    where ${during(projectId, spans)} and x.version_id = ${anyId(versionIds)}
    union all
    select v.id, true, ${columns} from ${current} cross join unnest(${versionIds}::int[]) v (id)
    join lateral ${standIn(sql`v.id`, sql`r.id`, sql`i.erased_at`)} x on true
    where ${during(projectId, spans)} and i.erased_at is not null
      and not exists (select from results where version_id = v.id and revision_id = r.id)
  ) x`;
}

/** The claims of the result `x` as a table `c`: a row for each, or one for all if none names a tool. */
export const claimsByTool = sql`lateral (
  select tool, 1 as claims, (verdict = 'unsupported')::int as unsupported,
    (verdict = 'insufficient_evidence')::int as undecided
  from unnest(x.claim_tools, x.claim_verdicts) claim (tool, verdict)
  union all
  select null, x.claims, x.unsupported_claims, x.undecided_claims where x.claim_tools is null
) c`;

export type Cut = Exclude<Grouping, 'release'> | 'hour';

/**
 * When grouped by day or hour, `time` is its start in milliseconds and `group` is the release. Otherwise
 * `time` is 0.
 */
type TimedTally = GroupTally & { time: number };

/** Of settled interactions. An interaction belongs to no one tool, so by tool only claims are counted. */
export async function selectTallies(
  db: Db,
  projectId: number,
  versionId: number,
  by: Cut,
  spans: Span[],
): Promise<TimedTally[]> {
  const results = resultsIn(projectId, [versionId], spans);
  const start =
    by === 'day' || by === 'hour'
      ? sql`date_trunc(${sql.lit(by)}, occurred_at at time zone 'UTC')`
      : sql`timestamp 'epoch'`;
  const keys = sql`${start} as start, ${sql.ref(by === 'tool' || by === 'tenant' ? by : 'release')} as "group"`;
  const parts =
    by === 'tool'
      ? sql`select ${keys}, c.claims, c.unsupported, c.undecided, 0 as judged, 0 as interactions
          from ${results}, ${claimsByTool} where not arriving and x.claims > 0`
      : sql`select ${keys}, claims, unsupported_claims as unsupported, undecided_claims as undecided,
            1 as judged, 0 as interactions
          from ${results} where not arriving
          union all
          select ${keys}, 0, 0, 0, 0, 1 from interactions i where ${during(projectId, spans)} and ${isSettled}`;
  const { rows } = await sql<TimedTally>`
    select (extract(epoch from start) * 1000)::bigint as time, "group",
      sum(claims) as claims, sum(unsupported) as unsupported, sum(undecided) as undecided,
      sum(judged) as judged, sum(interactions - judged) as unjudged
    from (${parts}) parts group by start, "group"`.execute(db);
  return rows;
}

/** Interactions with a result: all, those that are erased, and by verdict (the rest make no claim). Then their claims. */
export const RESULT_COUNTS = [
  'judged',
  'erased',
  'flagged',
  'cleared',
  'abstained',
  'failed',
  'claims',
  'unsupported',
  'undecided',
] as const;

export type ResultCounts = Record<(typeof RESULT_COUNTS)[number], number>;

/** `inherited` results are those that stand in for the version's own. */
export type ResultRow = ResultCounts & { version: number; arriving: boolean; inherited: boolean };

/** In the rows of version 0, `judged` and `erased` count all interactions. */
export async function selectResultCounts(db: Db, projectId: number, versionIds: number[], spans: Span[]) {
  const having = (verdict: Verdict) => sql`count(*) filter (where verdict = ${sql.lit(verdict)})`;
  const { rows } = await sql<ResultRow>`
    select version_id as version, arriving, inherited, count(*) as judged, count(erased_at) as erased,
      ${having('unsupported')} as flagged, ${having('supported')} as cleared,
      ${having('insufficient_evidence')} as abstained, ${having('error')} as failed,
      sum(claims) as claims, sum(unsupported_claims) as unsupported, sum(undecided_claims) as undecided
    from ${resultsIn(projectId, versionIds, spans)} group by 1, 2, 3
    union all
    select 0, coalesce(${isArriving}, false), false, count(*), count(i.erased_at), 0, 0, 0, 0, 0, 0, 0
    from interactions i where ${during(projectId, spans)} group by 2`.execute(db);
  return rows;
}

/** Interactions with the same number of flags of each severity, and so the same trust score. */
export type FlagPattern = Record<Severity, number> & { interactions: number };

/**
 * How the versions flag the settled interactions that the first of them has judged. Those that nothing flags are
 * left out, except the ones that no version could decide, which have no score: they are the pattern without a flag.
 */
export async function selectFlagPatterns(
  db: Db,
  projectId: number,
  versions: { id: number; severity: Severity }[],
  spans: Span[],
): Promise<FlagPattern[]> {
  const ids = (wanted?: Severity) =>
    versions.filter(({ severity }) => !wanted || severity === wanted).map(({ id }) => id);
  const flags = (severity: Severity) =>
    sql`count(*) filter (where verdict = 'unsupported' and version_id = ${anyId(ids(severity))})`;
  const verdicts = (versionIds: number[]) => sql`(select coalesce(
      (select verdict from results where version_id = v.id and revision_id = not_cleared.revision_id),
      (select verdict from ${standIn(sql`v.id`, sql`not_cleared.revision_id`, sql`not_cleared.erased_at`)} x)) as verdict
    from unnest(${versionIds}::int[]) v (id)) verdicts`;
  const { rows } = await sql<FlagPattern>`
    select high, medium, low, count(*) as interactions from (
      select revision_id, erased_at, ${flags('high')} as high, ${flags('medium')} as medium, ${flags('low')} as low
      from ${resultsIn(projectId, ids(), spans)} where not arriving and verdict not in ('supported', 'no_claim')
      group by 1, 2
    ) not_cleared
    where exists (select from ${verdicts(ids().slice(0, 1))} where verdict is not null)
      and (high + medium + low > 0 or not exists (select from ${verdicts(ids())} where verdict = 'supported'))
    group by 1, 2, 3`.execute(db);
  return rows;
}
