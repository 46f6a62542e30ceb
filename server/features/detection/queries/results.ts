import { sql } from 'kysely';
import type { Result, Verdict } from '../../../core/result.js';
import { storable } from '../../../core/text.js';
import { anyId } from '../../../platform/database/any-id.js';
import type { Db } from '../../../platform/database/database.js';
import { currentRevisions } from '../../revisions/index.js';
import type { FindingGroupKey } from '../finding-groups.js';

/** A result that is already there stays as it is, so two runs at once do no harm. */
export async function insertResults(
  db: Db,
  versionId: number,
  results: { revisionId: number; result: Result; groupKeys?: FindingGroupKey[] }[],
): Promise<void> {
  if (!results.length) return;
  const rows = results.map(({ revisionId, result: { verdict, score, findings, claims, ...rest } }) => {
    // An outside result lists no claims. It counts as one, unless there was nothing to judge.
    const judged = claims.length || verdict === 'no_claim' ? claims : [{ verdict }];
    const having = (...wanted: Verdict[]) => judged.filter((claim) => wanted.includes(claim.verdict)).length;
    const byTool = claims.some(({ tool }) => tool);
    const { explanation, model, cost, latency_ms } = rest;
    return {
      version_id: versionId,
      revision_id: revisionId,
      verdict,
      score,
      claims: judged.length,
      unsupported_claims: having('unsupported'),
      undecided_claims: having('insufficient_evidence', 'error'),
      claim_tools: byTool ? claims.map(({ tool }) => (tool ? storable(tool) : null)) : null,
      claim_verdicts: byTool ? claims.map((claim) => claim.verdict) : null,
      detail: JSON.stringify({ findings, claims, explanation, model, cost, latency_ms }),
    };
  });
  const storing = db
    .insertInto('results')
    .values(rows.sort((a, b) => a.revision_id - b.revision_id))
    .onConflict((conflict) => conflict.doNothing())
    .returning(['version_id', 'revision_id']);
  const findings = results.flatMap(({ revisionId, groupKeys = [] }) =>
    groupKeys.map((finding) => ({ ...finding, revision_id: revisionId })),
  );
  // One statement, so that no result is ever without its findings.
  await sql`with stored as (${storing})
    insert into findings (version_id, revision_id, position, reason, cause, tool, claim_key, amount)
    select stored.version_id, revision_id, position, reason, cause, tool, claim_key, amount
    from stored join json_populate_recordset(null::findings, ${JSON.stringify(findings)}::text::json)
      using (revision_id)`.execute(db);
}

/** Verdicts and scores by revision id. */
export async function selectScores(db: Db, versionId: number, revisionIds: number[]) {
  const rows = await db
    .selectFrom('results')
    .select(['revision_id', 'verdict', 'score'])
    .where('version_id', '=', versionId)
    .where('revision_id', '=', anyId(revisionIds))
    .execute();
  return new Map(rows.map(({ revision_id, ...score }) => [revision_id, score]));
}

/** One revision's results, by version id. */
export async function selectResults(
  db: Db,
  revisionId: number,
  versionIds: number[],
): Promise<Map<number, Result>> {
  const rows = await db
    .selectFrom('results')
    .select(['version_id', 'verdict', 'score', 'detail'])
    .where('version_id', '=', anyId(versionIds))
    .where('revision_id', '=', revisionId)
    .execute();
  return new Map(rows.map((row) => [row.version_id, toResult(row)]));
}

/** One version's results, by revision id. */
export async function selectResultsOf(
  db: Db,
  versionId: number,
  revisionIds: number[],
): Promise<Map<number, Result>> {
  const rows = await db
    .selectFrom('results')
    .select(['revision_id', 'verdict', 'score', 'detail'])
    .where('version_id', '=', versionId)
    .where('revision_id', '=', anyId(revisionIds))
    .execute();
  return new Map(rows.map((row) => [row.revision_id, toResult(row)]));
}

function toResult({ verdict, score, detail }: { verdict: Verdict; score: number; detail: string }): Result {
  return { verdict, score, ...(JSON.parse(detail) as Omit<Result, 'verdict' | 'score'>) };
}

/**
 * The current revisions that the version has no result for. Erased ones are left out, because they cannot be
 * judged.
 */
export function unjudged(db: Db, projectId: number, versionId: number, afterId = 0) {
  return currentRevisions(db, projectId)
    .where('i.erased_at', 'is', null)
    .where('r.id', '>', afterId)
    .where(
      sql<boolean>`not exists (select from results
        where version_id = ${versionId} and revision_id = r.id and revision_id > ${afterId})`,
    );
}

export async function selectUnjudged(db: Db, projectId: number, versionId: number): Promise<number[]> {
  const rows = await unjudged(db, projectId, versionId).select('r.id').orderBy('r.id').execute();
  return rows.map(({ id }) => id);
}

/** The revisions that the version has no result for, although one of `others` has one for the same evidence. */
export async function selectJudgedByOthers(db: Db, versionId: number, others: number[], among?: number[]) {
  const within = (column: string) => (among ? sql`${sql.ref(column)} = ${anyId(among)}` : sql`true`);
  const { rows } = await sql<{ id: number }>`select id from revisions where document <> '' and id in (
    select revision_id from results where version_id = ${anyId(others)} and ${within('revision_id')}
    union
    select wanted.revision_id from twins wanted join twins judged using (first_id)
    join results x on x.revision_id = judged.revision_id
    where x.version_id = ${anyId(others)} and ${within('wanted.revision_id')}
    except
    select revision_id from results where version_id = ${versionId} and ${within('revision_id')}
  ) order by id`.execute(db);
  return rows.map(({ id }) => id);
}

/**
 * Those of the revisions that the version has no result for. Their order is random, so that a run that ends early has
 * judged a fair sample.
 */
export async function selectOpen(db: Db, versionId: number, among: number[]): Promise<number[]> {
  const { rows } = await sql<{ id: number }>`select id from revisions r
    where id = ${anyId(among)} and document <> ''
      and not exists (select from results where version_id = ${versionId} and revision_id = r.id)
    order by random()`.execute(db);
  return rows.map(({ id }) => id);
}

/** Counts the version's results on all revisions, current or not, without copies. */
export async function countResults(db: Db, versionId: number): Promise<number> {
  const { n } = await db
    .selectFrom('results')
    .select(db.fn.countAll<number>().as('n'))
    .where('version_id', '=', versionId)
    .where('copied', '=', false)
    .executeTakeFirstOrThrow();
  return n;
}

/** Which of these revisions each version has a result for, by version id. */
export async function selectJudged(
  db: Db,
  versionIds: number[],
  revisionIds: number[],
): Promise<Map<number, Set<number>>> {
  const rows = await db
    .selectFrom('results')
    .select(['version_id', sql<number[]>`json_agg(revision_id)`.as('judged')])
    .where('version_id', '=', anyId(versionIds))
    .where('revision_id', '=', anyId(revisionIds))
    .groupBy('version_id')
    .execute();
  return new Map(rows.map(({ version_id, judged }) => [version_id, new Set(judged)]));
}
