// Reads stored draws back, for weighting their labels.
import { sql } from 'kysely';
import { anyId } from '../../../platform/database/any-id.js';
import type { Db } from '../../../platform/database/database.js';
import { isNotRetracted } from '../../labels/index.js';
import { erasedAt, queueableRevisions, sameEvidence } from '../../revisions/index.js';
import { isBlind } from './scored.js';

export interface StoredDraw {
  id: number;
  queue: string;
  strategy: string;
  version_id: number | null;
  against_id: number | null;
  seed: number;
  created_at: Date;
  closed: boolean;
  /** By stratum. */
  sizes: Record<string, number>;
}

/** Oldest first. */
export async function selectDraws(db: Db, questionId: number): Promise<StoredDraw[]> {
  // A stratum's last position is its size.
  const lastFirst = sql`order by stratum desc, position desc limit 1`;
  const { rows } = await sql<StoredDraw>`
    select d.id, q.name as queue, q.strategy, q.version_id, q.against_id, d.seed, d.created_at,
      q.closed_at is not null as closed,
      (with recursive strata as (
        (select stratum, position from draw_members where draw_id = d.id ${lastFirst})
        union all
        select next.* from strata, lateral (
          select stratum, position from draw_members where draw_id = d.id and stratum < strata.stratum ${lastFirst}) next
      ) select json_object_agg(stratum, position order by stratum) from strata) as sizes
    from draws d join queues q on q.id = d.queue_id
    where q.question_id = ${questionId}
    order by d.id`.execute(db);
  return rows;
}

export interface DrawnItem {
  draw_id: number;
  stratum: string;
  interaction_id: number;
  /** The drawn evidence has a label that may enter an estimate. */
  labelled: boolean;
  excluded: boolean;
  erased: boolean;
}

/** What the question's draws put into their queues, each stratum in its shuffled order. */
export async function selectDrawnItems(db: Db, questionId: number): Promise<DrawnItem[]> {
  const { rows } = await sql<DrawnItem>`
    select m.draw_id, m.stratum, coalesce(i.merged_into, i.id) as interaction_id,
      ${erasedAt} is not null as erased,
      exists (select from exclusions where question_id = q.question_id and revision_id = any(same.ids)) as excluded,
      exists (select from labels l
        where l.revision_id = any(same.ids) and l.question_id + 0 = q.question_id and ${isBlind}
          and ${isNotRetracted('l.id')}) as labelled
    from queues q
    join draws d on d.queue_id = q.id
    join queue_items item on item.queue_id = q.id and not item.known
    -- With a plain join, Postgres may read a whole frame just to get its order.
    cross join lateral (select * from draw_members where draw_id = d.id and revision_id = item.revision_id offset 0) m
    join revisions r on r.id = m.revision_id
    join interactions i on i.id = r.interaction_id
    cross join lateral (select ${sameEvidence('r.id')} as ids offset 0) same
    where q.question_id = ${questionId}
    order by m.draw_id, m.stratum, m.position`.execute(db);
  return rows;
}

/** The framed revisions that are not erased and have no result from the version. */
export async function selectUnjudgedFrame(db: Db, drawIds: number[], versionId: number): Promise<number[]> {
  const { rows } = await sql<{ id: number }>`
    select r.id from revisions r
    where r.document <> '' and r.id in (
      select revision_id from draw_members where draw_id = ${anyId(drawIds)}
      except select revision_id from results where version_id = ${versionId})
    order by r.id`.execute(db);
  return rows.map(({ id }) => id);
}

/** Whether one of these draws framed the interaction `i`, or one that has since been merged into it. */
export function inFrame(drawIds: number[]) {
  const framedAs = (id: string) => sql`exists (select from revisions framed
    join draw_members m on m.revision_id = framed.id
    where framed.interaction_id = ${sql.ref(id)} and m.draw_id = ${anyId(drawIds)})`;
  return sql<boolean>`(${framedAs('i.id')}
    or exists (select from interactions alias where alias.merged_into = i.id and ${framedAs('alias.id')}))`;
}

/** Whether the evidence of the revision `r` has a label on the question. The array makes Postgres hash them once. */
export function isLabelled(questionId: number) {
  return sql<boolean>`(r.id in (select unnest(array(
    select unnest(${sameEvidence('l.revision_id')}) from labels l
    where l.question_id = ${questionId} and ${isNotRetracted('l.id')}))))`;
}

/** Counts the queueable interactions that only one of two versions flags. */
export function countDisagreements(db: Db, projectId: number, questionId: number, [a, b]: [number, number]) {
  const differing = sql<number>`(select revision_id from results
    where version_id in (${a}, ${b}) and verdict = 'unsupported' group by 1 having count(*) = 1 and ${a !== b})`;
  return queueableRevisions(db, projectId)
    .select([
      db.fn.countAll<number>().as('total'),
      sql<number>`count(*) filter (where not ${isLabelled(questionId)})`.as('unlabelled'),
    ])
    .where('r.id', 'in', differing)
    .executeTakeFirstOrThrow();
}
