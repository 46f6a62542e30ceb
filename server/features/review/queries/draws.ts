// A frame can hold every interaction, so it stays in the database. Only its counts and the drawn items come out.
import { sql } from 'kysely';
import type { Verdict } from '../../../core/result.js';
import { anyId } from '../../../platform/database/any-id.js';
import type { Db } from '../../../platform/database/database.js';
import { inFrame, isLabelled, type Results } from '../../evaluation/index.js';
import { hasOutlived, queueableRevisions } from '../../revisions/index.js';

/** The interactions that a queue could hold. */
export interface Candidates {
  projectId: number;
  questionId: number;
  versionIds: number[];
  earlierDraws: number[];
  releases?: string[];
  /** Shuffles them. */
  key: string;
}

/** Candidates that no draw can tell apart. A cell keeps its row's other columns, by which `insertDraw` finds them. */
export interface Cell {
  /** Empty unless the draw is from two releases. */
  release: string;
  /** None of the earlier draws framed them. */
  unframed: boolean;
  outlived: boolean;
  results: Results;
  count: number;
}

/** A table `c`. A missing result has the verdict '' and the score 0, so that rows can be joined on both. */
function candidates(db: Db, { projectId, versionIds, earlierDraws, releases, key }: Candidates) {
  const [first = 0, second = 0] = versionIds;
  // Only such an interaction can have been framed under another revision.
  const hasHistory = sql`(r.number > 1 or i.id in (select merged_into from interactions where merged_into is not null))`;
  const resultOf = (x: string, versionId: number) => [
    sql`${versionId ? sql`coalesce(${sql.ref(`${x}.verdict`)}, '')` : sql`''::text`}`.as(`${x}_verdict`),
    sql`${versionId ? sql`coalesce(${sql.ref(`${x}.score`)}, 0)` : sql`0::float8`}`.as(`${x}_score`),
  ];
  return queueableRevisions(db, projectId)
    .leftJoin('results as a', (join) =>
      join.onRef('a.revision_id', '=', 'r.id').on('a.version_id', '=', first),
    )
    .leftJoin('results as b', (join) =>
      join.onRef('b.revision_id', '=', 'r.id').on('b.version_id', '=', second),
    )
    .leftJoin(
      db
        .selectFrom('draw_members')
        .select('revision_id')
        .distinct()
        .where('draw_id', '=', anyId(earlierDraws))
        .as('earlier'),
      'earlier.revision_id',
      'r.id',
    )
    .select([
      'r.id',
      'r.complete',
      ...resultOf('a', first),
      ...resultOf('b', second),
      sql`${releases ? sql`i.release` : sql`''::text`}`.as('release'),
      sql`earlier.revision_id is null and not (${hasHistory} and ${inFrame(earlierDraws)})`.as('unframed'),
      hasOutlived(projectId).as('outlived'),
      // A hash of the user's own ids gives a seed the same draw in any database.
      sql`sha256(convert_to(${`${key}:`} || i.external_id, 'UTF8'))`.as('place'),
    ])
    .$if(releases !== undefined, (all) => all.where('i.release', 'in', releases ?? []))
    .as('c');
}

const CELL = sql`release, unframed, outlived, a_verdict, a_score, b_verdict, b_score`;

type CellRow = Omit<Cell, 'results'> &
  Record<`${'a' | 'b'}_verdict`, Verdict | ''> &
  Record<`${'a' | 'b'}_score`, number>;

export async function countCandidates(db: Db, among: Candidates): Promise<Cell[]> {
  const { rows } = await sql<CellRow>`
    select ${CELL}, count(*) as count from ${candidates(db, among)} group by ${CELL}`.execute(db);
  return rows.map((row) => ({
    ...row,
    results: (['a', 'b'] as const).slice(0, among.versionIds.length).map((x) => {
      const verdict = row[`${x}_verdict`];
      return verdict ? { verdict, score: row[`${x}_score`] } : null;
    }),
  }));
}

/**
 * Stores a whole frame, and returns each stratum's drawn revisions in their shuffled order. They have its first
 * positions, and the order of its other members means nothing.
 */
export async function insertDraw(
  db: Db,
  draw: { queue_id: number; seed: number },
  among: Candidates,
  strata: { name: string; members: Cell[]; drawn: number }[],
): Promise<number[][]> {
  const { id } = await db.insertInto('draws').values(draw).returning('id').executeTakeFirstOrThrow();
  const cells = strata.flatMap(({ name, members }) =>
    members.map((cell) => ({ ...cell, results: undefined, name })),
  );
  const sizes = strata.map(({ name, drawn }) => ({ name, size: Number.isFinite(drawn) ? drawn : null }));
  const { rows } = await sql<{ name: string; ids: number[] }>`
    with framed as materialized (
      -- "offset 0" keeps Postgres from joining every revision to every cell first.
      select name, id, place from (select * from ${candidates(db, among)} offset 0) c
      join json_to_recordset(${JSON.stringify(cells)}::text::json) as cell (name text, release text, unframed boolean,
        outlived boolean, a_verdict text, a_score float8, b_verdict text, b_score float8) using (${CELL})
    ), strata as materialized (
      select name, coalesce(ids, '{}') as ids, last
      from json_to_recordset(${JSON.stringify(sizes)}::text::json) as wanted (name text, size bigint), lateral (
        select array_agg(id order by place) as ids, (array_agg(place order by place desc))[1] as last
        from (select id, place from framed where name = wanted.name order by place limit size) first) drawn
    ), stored as (
      insert into draw_members (draw_id, stratum, position, revision_id)
      select ${id}::int, name, position, id from strata, lateral (
        select * from unnest(ids) with ordinality drawn (id, position)
        union all
        select id, cardinality(ids) + row_number() over () from framed
        where name = strata.name and place > coalesce(last, '')) members
    )
    select name, to_json(ids) as ids from strata`.execute(db);
  return strata.map(({ name }) => rows.find((row) => row.name === name)?.ids ?? []);
}

interface Picking extends Candidates {
  size: number;
  onlyUnframed: boolean;
}

/** The first by `rank`, in shuffled order, so that their order reveals nothing. */
async function selectFirst(db: Db, among: Picking, condition: unknown, rank = sql``): Promise<number[]> {
  const { rows } = await sql<{ id: number }>`select id from (
      select id, place from (select * from ${candidates(db, among)}) r
      where ${condition} and (unframed or ${!among.onlyUnframed}) order by ${rank} place limit ${among.size}
    ) first order by place`.execute(db);
  return rows.map(({ id }) => id);
}

/** Those whose score is nearest the threshold, preferring unlabelled ones. */
export function selectNearest(db: Db, among: Picking, threshold: number): Promise<number[]> {
  const distance = sql`abs(a_score - ${threshold}::float8) + 2 * ${isLabelled(among.questionId)}::int,`;
  return selectFirst(db, among, sql`a_verdict in ('supported', 'unsupported')`, distance);
}

export function selectLackingEvidence(db: Db, among: Picking): Promise<number[]> {
  return selectFirst(db, among, sql`(not complete or a_verdict = 'insufficient_evidence')`);
}
