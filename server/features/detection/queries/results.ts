import { sql } from 'kysely';
import type { Result } from '../../../core/result.js';
import { anyId } from '../../../platform/database/any-id.js';
import type { Db } from '../../../platform/database/database.js';
import { currentRevisions } from '../../revisions/index.js';
import { toResult, toRows, type Judged, type ResultRows } from '../result-rows.js';

const COLUMNS = sql`version_id, revision_id, verdict, score, claims, unsupported_claims, undecided_claims,
  claim_tools, claim_verdicts, detail`;

/** A result that is already there stays as it is, so two runs at once do no harm. */
export async function insertRows(db: Db, { results, findings }: ResultRows): Promise<void> {
  // One statement, so that no result is ever without its findings. One order, so that two cannot deadlock.
  await sql`with stored as (
      insert into results (${COLUMNS})
      select ${COLUMNS} from json_populate_recordset(null::results, ${results}::text::json)
      order by revision_id, version_id
      on conflict do nothing returning version_id, revision_id)
    insert into findings (version_id, revision_id, position, reason, cause, tool, claim_key, amount)
    select version_id, revision_id, position, reason, cause, tool, claim_key, amount
    from stored join json_populate_recordset(null::findings, ${findings}::text::json)
      using (version_id, revision_id)`.execute(db);
}

export async function insertResults(
  db: Db,
  versionId: number,
  results: Omit<Judged, 'versionId'>[],
): Promise<void> {
  if (results.length) await insertRows(db, toRows(results.map((one) => ({ ...one, versionId }))));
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

export interface Lacking {
  revisionId: number;
  bytes: number;
  versionIds: number[];
}

/** Those of the revisions that lack a result from one of the versions, and are not erased. */
export async function selectLacking(db: Db, versionIds: number[], revisionIds: number[]): Promise<Lacking[]> {
  // Postgres knows a document's size without reading it. The limit makes each step a look-up by key.
  const { rows } = await sql<Lacking>`
    select r.id as "revisionId", octet_length(document) as bytes, json_agg(v.id order by place) as "versionIds"
    from revisions r cross join unnest(${versionIds}::int[]) with ordinality v (id, place)
    where r.id = ${anyId(revisionIds)} and octet_length(document) > 0
      and (select 1 from results where version_id = v.id and revision_id = r.id limit 1) is null
    group by r.id order by r.id`.execute(db);
  return rows;
}
