import { sql } from 'kysely';
import type { Db } from '../../../platform/database/database.js';
import { givenAt, isNotRetracted } from '../../labels/index.js';
import { labelsWithAliases, newestWithEvidence, sameEvidence } from '../../revisions/index.js';
import type { Opinion } from '../agreement-figures.js';

/**
 * Whether the label `l` belongs to one of the queue's items that meet `condition`. Imported labels and those of
 * earlier queues fill its places, but a later queue's do not belong to it. Without a queue, always true.
 */
function inQueue(queueId: number | undefined, condition = sql`true`) {
  if (queueId === undefined) return sql`true`;
  return sql`exists (
      select from (select *, unnest(${sameEvidence('queue_items.revision_id')}) as twin_id
        from queue_items where queue_id = ${queueId}) item
      where item.twin_id = l.revision_id and l.id > item.after_label and ${condition})
    and not exists (select from queues where question_id = l.question_id and name = l.queue and id > ${queueId})`;
}

/**
 * Each reviewer's latest independent label: given without verdicts or other labels in view, and before any
 * adjudication. Labels are compared only on the same evidence and under the same guideline, which makes a round. Each
 * interaction counts with its newest round that has several reviewers. A queue keeps the round that it asked for.
 */
export async function selectOpinions(db: Db, questionId: number, queueId?: number) {
  const askedFor = sql`(select name from queues where id = ${queueId ?? null})`;
  const guidelineThen = sql`(select max(g.number) from queues q join guidelines g using (question_id)
    where q.id = ${queueId ?? null} and g.created_at <= q.created_at)`;
  const { rows } = await sql<Opinion & { revision_id: number }>`
    with given as (
      select l.id, coalesce(alias.merged_into, l.interaction_id) as interaction_id, l.revision_id, l.guideline_number,
        l.reviewer_id, l.source, l.label, l.adjudicated, l.verdict_shown, l.queue, ${givenAt} as given_at
      from ${labelsWithAliases}
      where l.question_id = ${questionId} and ${isNotRetracted('l.id')} and ${inQueue(queueId, sql`not item.known`)}
    ), placed as (
      select *, case when min(revision_id) over own = max(revision_id) over own then revision_id
        else ${newestWithEvidence('given.revision_id')} end as evidence
      from given window own as (partition by interaction_id)
    ), latest as (
      select distinct on (evidence, guideline_number, reviewer_id) * from (
        select *, bool_or(adjudicated) over (partition by evidence, guideline_number order by given_at, id) as too_late
        from placed
      ) timed
      where not too_late and not verdict_shown
      order by evidence, guideline_number, reviewer_id, source = 'model', given_at desc, id desc
    ), rounds as (
      select *, count(*) over round as reviewers, count(*) filter (where source = 'person') over round as people,
        coalesce(bool_or(queue = ${askedFor}) over round, false) as in_queue
      from latest window round as (partition by evidence, guideline_number)
    ), ranked as (
      select *, rank() over (partition by interaction_id
        order by people > 1 desc, in_queue desc, guideline_number > ${guidelineThen}, evidence desc, guideline_number desc)
      from rounds where reviewers > 1
    )
    select i.external_id as interaction, evidence as revision_id, p.name as reviewer, source, label
    from ranked
    join interactions i on i.id = interaction_id
    join reviewers p on p.id = reviewer_id
    where rank = 1
    order by i.id, p.name`.execute(db);
  return rows;
}

export interface Performance {
  reviewer: string;
  labels: number;
  /** The median time on an item, where it was measured. */
  seconds: number | null;
  /** Already adjudicated items that were mixed into queues, and how many of them got the adjudicated label. */
  known: number;
  right: number;
}

export async function selectPerformance(db: Db, questionId: number, queueId?: number) {
  const { rows } = await sql<Performance>`
    with latest as (
      select distinct on (l.revision_id, l.reviewer_id) l.* from labels l
      where l.question_id = ${questionId} and l.source = 'person' and not l.adjudicated
        and ${isNotRetracted('l.id')}
        and ${inQueue(queueId)}
      order by l.revision_id, l.reviewer_id, ${givenAt} desc, l.id desc
    )
    select p.name as reviewer, count(*) as labels,
      percentile_cont(0.5) within group (order by l.seconds) as seconds,
      count(truth.label) as known, count(*) filter (where truth.label = l.label) as "right"
    from latest l
    join reviewers p on p.id = l.reviewer_id
    left join lateral (
      select a.label from queue_items item
      join queues q on q.id = item.queue_id and q.question_id = l.question_id and q.name = l.queue
      join labels a on a.revision_id = any(${sameEvidence('item.revision_id')})
        and a.question_id + 0 = l.question_id and a.adjudicated and a.guideline_number = l.guideline_number
      where item.revision_id = l.revision_id and item.known
        and ${isNotRetracted('a.id')}
      order by a.labelled_at desc, a.id desc limit 1
    ) truth on true
    group by p.name
    order by count(*) desc, p.name`.execute(db);
  return rows;
}
