import { sql } from 'kysely';
import type { Question } from '../../../core/guideline.js';
import type { LabelValue } from '../../../core/label.js';
import type { Db } from '../../../platform/database/database.js';
import { labelsInForce, isNotRetracted } from '../../labels/index.js';
import type { Cause } from '../queue.js';

export interface Outdated {
  interaction_id: number;
  interaction: string;
  summary: string;
  label: LabelValue;
  disputed: boolean;
  adjudicated: boolean;
  /** The newest guideline that a label in force was given under. */
  guideline: number;
  revision_id: number;
  revision: number;
  current_revision: number;
  stale: boolean;
  /** Who last labelled it with the verdict in view, if nobody has labelled it blind since. */
  seen_by_id: number | null;
  seen_by: string | null;
  /** It waits in an open queue for that second look. */
  queued: boolean;
  /** It is excluded from review, so no queue would offer it. */
  excluded: boolean;
}

export async function selectOutdated(db: Db, question: Question, cause: Cause): Promise<Outdated[]> {
  const having = {
    guideline: sql`guideline < ${question.guideline.number}`,
    evidence: sql`stale`,
    verdict_shown: sql`seen_by is not null`,
  };
  const { rows } = await sql<Outdated>`select * from (
    select i.id as interaction_id, i.external_id as interaction, r.summary, f.label, f.disputed, counted.*,
      f.revision_id, r.number as revision, c.number as current_revision,
      r.evidence_hash <> c.evidence_hash as stale, seen.id as seen_by_id, seen.name as seen_by,
      exists (select from exclusions where question_id = ${question.id}
        and revision_id = case when r.evidence_hash = c.evidence_hash then r.id else c.id end) as excluded,
      exists (select from revisions any_r
        join queue_items item on item.revision_id = any_r.id
        join queues q on q.id = item.queue_id
        where any_r.interaction_id = i.id and q.question_id = ${question.id} and q.strategy = 'second_look'
          and q.closed_at is null and not item.known
          and not exists (select from labels l where l.revision_id = item.revision_id
            and l.question_id = q.question_id and l.id > item.after_label and ${isNotRetracted('l.id')})) as queued
    from ${labelsInForce(question.id)}
    join interactions i on i.id = f.interaction_id and i.erased_at is null
    join revisions r on r.id = f.revision_id
    join revisions c on c.interaction_id = i.id and c.number = i.revision
    cross join lateral (
      select max(guideline_number) as guideline, bool_or(adjudicated) as adjudicated
      from labels where id in (select value::bigint from json_array_elements_text(f.label_ids))
    ) counted
    left join lateral (
      select p.id, p.name from labels l join reviewers p on p.id = l.reviewer_id
      where l.id in (select value::bigint from json_array_elements_text(f.label_ids)) and l.verdict_shown
        and not exists (select from labels blind
          where blind.revision_id = l.revision_id and blind.question_id = l.question_id and blind.id > l.id
            and blind.source = 'person' and not blind.verdict_shown and ${isNotRetracted('blind.id')})
      order by l.id desc limit 1
    ) seen on true
  ) labelled where ${having[cause]} order by interaction_id`.execute(db);
  return rows;
}
