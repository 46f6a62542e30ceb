// Each query here is additive: its rows for two periods, summed by key, equal its rows for both together.
import { sql, type SqlBool } from 'kysely';
import type { Severity } from '../../../core/detector.js';
import type { Verdict } from '../../../core/result.js';
import { anyId } from '../../../platform/database/any-id.js';
import type { Db } from '../../../platform/database/database.js';
import type { Grouping, GroupTally, Span, Tally } from '../rates.js';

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

/** The claims of the result `x` as a table `c`: a row for each, or one for all if none names a tool. */
export const claimsByTool = sql`lateral (
  select tool, 1 as claims, (verdict = 'unsupported')::int as unsupported,
    (verdict = 'insufficient_evidence')::int as undecided
  from unnest(x.claim_tools, x.claim_verdicts) claim (tool, verdict)
  union all
  select null, x.claims, x.unsupported_claims, x.undecided_claims where x.claim_tools is null
) c`;

const claimsInAll = sql`lateral (
  select x.claims, x.unsupported_claims as unsupported, x.undecided_claims as undecided) c`;

export type Cut = Exclude<Grouping, 'release'> | 'hour';

/**
 * When grouped by day or hour, `time` is its start in milliseconds and `group` is the release. Otherwise
 * `time` is 0.
 */
type TimedTally = GroupTally & { time: number };

/** Only groups that have a claim. */
export async function selectTallies(
  db: Db,
  projectId: number,
  versionId: number,
  by: Cut,
  spans: Span[],
): Promise<TimedTally[]> {
  const timed = by === 'day' || by === 'hour';
  const time = timed
    ? sql`date_trunc(${sql.lit(by)}, i.occurred_at at time zone 'UTC')`
    : sql`timestamp 'epoch'`;
  const group = sql.ref(by === 'tool' ? 'c.tool' : by === 'tenant' ? 'r.tenant' : 'r.release');
  const { rows } = await sql<TimedTally>`
    select (extract(epoch from start) * 1000)::bigint as time, "group", claims, unsupported, undecided from (
      select ${time} as start, ${group} as "group",
        sum(c.claims) as claims, sum(c.unsupported) as unsupported, sum(c.undecided) as undecided
      from ${current} join results x on x.revision_id = r.id, ${by === 'tool' ? claimsByTool : claimsInAll}
      where ${during(projectId, spans)} and x.version_id = ${versionId} and x.claims > 0
      group by 1, 2
    ) tallies`.execute(db);
  return rows;
}

/** Interactions with a result: all, those that are erased, and by verdict. The rest make no claim. */
export const RESULT_COUNTS = ['judged', 'erased', 'flagged', 'cleared', 'abstained', 'failed'] as const;

export type ResultCounts = Tally & Record<(typeof RESULT_COUNTS)[number], number>;

/** A row for each version that has a result. In the row of version 0, `judged` and `erased` count all interactions. */
export async function selectResultCounts(db: Db, projectId: number, versionIds: number[], spans: Span[]) {
  const having = (verdict: Verdict) => sql`count(*) filter (where x.verdict = ${sql.lit(verdict)})`;
  const { rows } = await sql<ResultCounts & { version: number }>`
    select x.version_id as version, count(*) as judged, count(i.erased_at) as erased,
      ${having('unsupported')} as flagged, ${having('supported')} as cleared,
      ${having('insufficient_evidence')} as abstained, ${having('error')} as failed,
      sum(x.claims) as claims, sum(x.unsupported_claims) as unsupported, sum(x.undecided_claims) as undecided
    from ${current} join results x on x.revision_id = r.id
    where ${during(projectId, spans)} and x.version_id = ${anyId(versionIds)}
    group by 1
    union all
    select 0, count(*), count(i.erased_at), 0, 0, 0, 0, 0, 0, 0 from interactions i where ${during(projectId, spans)}`.execute(
    db,
  );
  return rows;
}

/** Interactions with the same number of flags of each severity, and so the same trust score. */
export type FlagPattern = Record<Severity, number> & { interactions: number };

/**
 * How the versions flag the interactions in the spans. Those that nothing flags are left out, except the ones
 * that no version could decide, which have no score: they are the pattern without a flag.
 */
export async function selectFlagPatterns(
  db: Db,
  projectId: number,
  versions: { id: number; severity: Severity }[],
  spans: Span[],
): Promise<FlagPattern[]> {
  const ids = (wanted?: Severity) =>
    anyId(versions.filter(({ severity }) => !wanted || severity === wanted).map(({ id }) => id));
  const flags = (severity: Severity) =>
    sql`count(*) filter (where x.verdict = 'unsupported' and x.version_id = ${ids(severity)})`;
  const { rows } = await sql<FlagPattern>`
    select high, medium, low, count(*) as interactions from (
      select r.id, ${flags('high')} as high, ${flags('medium')} as medium, ${flags('low')} as low
      from ${current} join results x on x.revision_id = r.id
      where ${during(projectId, spans)} and x.version_id = ${ids()} and x.verdict not in ('supported', 'no_claim')
      group by r.id
    ) not_cleared
    where high + medium + low > 0 or not exists (
      select from results where revision_id = not_cleared.id and version_id = ${ids()} and verdict = 'supported')
    group by 1, 2, 3`.execute(db);
  return rows;
}
