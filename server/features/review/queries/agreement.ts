import { sql } from 'kysely';
import type { Db } from '../../../platform/database/database.js';
import { isNotRetracted } from '../../labels/index.js';
import type { Opinion } from '../agreement-figures.js';

/** Whether the label `l` is on one of the queue's items that meet `condition`. Without a queue, always true. */
function inQueue(queueId: number | undefined, condition = sql`true`) {
  if (queueId === undefined) return sql`true`;
  return sql`exists (select from queue_items item where item.queue_id = ${queueId}
    and item.revision_id = l.revision_id and l.id > item.after_label and ${condition})`;
}

/**
 * Each reviewer's latest independent label: given without verdicts or other labels in view, and before any
 * adjudication of that evidence. For each interaction, only the newest evidence with several reviewers is used.
 */
export async function selectOpinions(db: Db, questionId: number, queueId?: number) {
  const { rows } = await sql<Opinion & { revision_id: number }>`
    with not_retracted as (
      select l.*, r.evidence_hash,
        bool_or(l.adjudicated) over (partition by l.interaction_id, r.evidence_hash
          order by l.labelled_at, l.id) as after_adjudication
      from labels l join revisions r on r.id = l.revision_id
      where l.question_id = ${questionId} and ${isNotRetracted('l.id')}
        and ${inQueue(queueId, sql`not item.known`)}
    ), latest as (
      select distinct on (interaction_id, evidence_hash, reviewer_id) * from not_retracted
      where not after_adjudication and not verdict_shown
      order by interaction_id, evidence_hash, reviewer_id, source = 'model', labelled_at desc, id desc
    ), shared as (
      select *, count(*) over same as reviewer_count, max(revision_id) over same as newest
      from latest window same as (partition by interaction_id, evidence_hash)
    ), ranked as (
      select *, rank() over (partition by interaction_id order by newest desc) from shared where reviewer_count > 1
    )
    select i.external_id as interaction, newest as revision_id, p.name as reviewer, source, label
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
      order by l.revision_id, l.reviewer_id, l.labelled_at desc, l.id desc
    )
    select p.name as reviewer, count(*) as labels,
      percentile_cont(0.5) within group (order by l.seconds) as seconds,
      count(truth.label) as known, count(*) filter (where truth.label = l.label) as "right"
    from latest l
    join reviewers p on p.id = l.reviewer_id
    left join lateral (
      select a.label from queue_items item
      join queues q on q.id = item.queue_id and q.question_id = l.question_id and q.name = l.queue
      join labels a on a.revision_id = item.revision_id and a.question_id = l.question_id and a.adjudicated
      where item.revision_id = l.revision_id and item.known
        and ${isNotRetracted('a.id')}
      order by a.labelled_at desc, a.id desc limit 1
    ) truth on true
    group by p.name
    order by count(*) desc, p.name`.execute(db);
  return rows;
}
