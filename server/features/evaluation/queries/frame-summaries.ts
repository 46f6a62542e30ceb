// A frame can hold every interaction, and seldom changes, so it is counted once.
import { sql } from 'kysely';
import { anyId } from '../../../platform/database/any-id.js';
import type { Db } from '../../../platform/database/database.js';
import { standIn } from '../../detection/index.js';
import { erasedAt, familyIds } from '../../revisions/index.js';
import type { Results, Sample } from '../sample.js';

export interface FrameSummary {
  /** The framed interactions, in groups that no figure can tell apart. */
  cells: Sample['frame'];
  /** How many of them are not erased. */
  unerased: number;
}

/** The draws of one question, and the versions whose results are wanted. */
export interface Framing {
  questionId: number;
  drawIds: number[];
  versionIds: number[];
  /** One more value that scores are rounded down to, besides hundredths. */
  threshold?: number;
}

/** A table `framed`: each interaction in a frame, with its stratum in each draw and the results on its newest framed revision. */
function framed({ drawIds, versionIds, threshold = 0 }: Framing, among?: number[]) {
  const strata = drawIds.map((id) => sql`min(m.stratum) filter (where m.draw_id = ${sql.lit(id)})`);
  const results = versionIds.map((_, at) => sql.id(`x${at}`));
  // Rounds down to hundredths. A plain floor would turn 0.29, which is stored as slightly less, into 0.28.
  const scores = results.map(
    (x) => sql`greatest((round(${x}.score * 100) - (round(${x}.score * 100) / 100 > ${x}.score)::int) / 100,
      case when ${x}.score >= ${threshold}::float8 then ${threshold}::float8 end)`,
  );
  const joins = results.map((x, at) => {
    const own = sql.id(`own${at}`);
    const earlier = standIn(versionIds[at], sql`members.revision_id`, sql`members.erased_at`);
    return sql`left join results ${own} on ${own}.version_id = ${versionIds[at]} and ${own}.revision_id = members.revision_id
      cross join lateral (select coalesce(${own}.verdict, (select verdict from ${earlier} e)) as verdict,
        coalesce(${own}.score, (select score from ${earlier} e)) as score) ${x}`;
  });
  return sql`(
    select interaction_id, revision, erased, strata,
      array[${sql.join(results.map((x) => sql`${x}.verdict`))}]::text[] as verdicts,
      array[${sql.join(scores)}]::float8[] as scores
    from (
      select coalesce(i.merged_into, i.id) as interaction_id, max(r.id) as revision_id, max(r.number) as revision,
        bool_and(i.erased_at is not null) as erased, max(${erasedAt}) as erased_at, array[${sql.join(strata)}] as strata
      from draw_members m join revisions r on r.id = m.revision_id join interactions i on i.id = r.interaction_id
      where m.draw_id = ${anyId(drawIds)} ${among ? sql`and i.id in ${familyIds(among)}` : sql``}
      group by 1
    ) members ${sql.join(joins, sql` `)}
  ) framed`;
}

type Row = Pick<Sample['frame'][number], 'strata'> & {
  verdicts: (NonNullable<Results[number]>['verdict'] | null)[];
  scores: number[];
};

function cellOf({ strata, verdicts, scores }: Row) {
  return { strata, results: verdicts.map((verdict, at) => verdict && { score: scores[at] ?? 0, verdict }) };
}

/** Reads every frame, unless it is given the interactions to count. */
export async function countFrames(db: Db, framing: Framing, among?: number[]): Promise<FrameSummary> {
  const { rows } = await sql<Row & { count: number; unerased: number }>`
    select strata, verdicts, scores, count(*) as count, count(*) filter (where not erased) as unerased
    from ${framed(framing, among)} group by 1, 2, 3 order by 1, 2, 3`.execute(db);
  return {
    cells: rows.map((row) => ({ ...cellOf(row), count: row.count })),
    unerased: rows.reduce((sum, { unerased }) => sum + unerased, 0),
  };
}

/** The cell that each of these interactions is counted in and its newest framed revision, by its key. */
export async function selectCells(db: Db, framing: Framing, interactionIds: number[]) {
  const { rows } = await sql<
    Row & { interaction_id: number; revision: number }
  >`select * from ${framed(framing, interactionIds)}`.execute(db);
  return new Map(
    rows.map((row) => [row.interaction_id, { count: 1, revision: row.revision, ...cellOf(row) }]),
  );
}

/** The keys of the interactions that have a revision with such a score. */
export async function selectScoredWithin(
  db: Db,
  versionId: number,
  from: number,
  to: number,
): Promise<number[]> {
  const { rows } = await sql<{ id: number }>`select r.interaction_id as id
    from results x join revisions r on r.id = x.revision_id
    where x.version_id = ${versionId} and x.score between ${from} and ${to}`.execute(db);
  return rows.map(({ id }) => id);
}

/** The cached summary, if it was stored with the same stamp. */
export async function selectFrameSummary(db: Db, { questionId, versionIds }: Framing, stamp: string) {
  const { rows } = await sql<{ summary: FrameSummary }>`select summary from frame_summaries
    where question_id = ${questionId} and versions = ${versionIds}::int[] and stamp = ${stamp}`.execute(db);
  return rows[0]?.summary;
}

export async function upsertFrameSummary(
  db: Db,
  { questionId, versionIds }: Framing,
  stamp: string,
  summary: FrameSummary,
) {
  await sql`insert into frame_summaries values (${questionId}, ${versionIds}::int[], ${stamp}, ${JSON.stringify(summary)}::text::json)
    on conflict (question_id, versions) do update set stamp = excluded.stamp, summary = excluded.summary`.execute(
    db,
  );
}
