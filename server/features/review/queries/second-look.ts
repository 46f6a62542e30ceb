import { sql } from 'kysely';
import type { Question } from '../../../core/guideline.js';
import type { LabelValue } from '../../../core/label.js';
import type { Db } from '../../../platform/database/database.js';
import { isBlind } from '../../evaluation/index.js';
import { labelsInForce, isNotRetracted } from '../../labels/index.js';
import { ownFamily, sameEvidence } from '../../revisions/index.js';
import type { Cause } from '../queue.js';
import { isExcluded } from './skip-exclude-refer.js';

export interface Outdated {
  interaction_id: number;
  interaction: string;
  summary: string;
  label: LabelValue;
  disputed: boolean;
  adjudicated: boolean;
  /** The oldest guideline that it rests on. */
  guideline: number;
  /** How many people a queue asked for it, or else how many labelled it blind. */
  reviewers: number;
  revision_id: number;
  revision: number;
  current_revision: number;
  current_revision_id: number;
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
  // With a join to the revisions, Postgres reads whole queues for each label until it has statistics.
  const items = sql`queue_items item join queues q on q.id = item.queue_id and q.question_id = ${question.id}
    where not item.known and item.revision_id = any(array(select id from revisions where interaction_id = ${ownFamily}))`;
  const byPeople = sql`l.question_id + 0 = ${question.id} and l.source = 'person' and ${isNotRetracted('l.id')}`;
  // If the guideline changed between two reviewers, the item is done although only the later answer counts.
  const guidelineOfReplaced = sql`case when f.guideline_number > 1 and not f.adjudicated then (
    select min(answer.guideline)
    from (select item.* from ${items} order by q.id desc limit 1) latest, lateral (
      select max(l.guideline_number) as guideline from labels l
      where l.revision_id = any(${sameEvidence('f.revision_id')}) and l.id + 0 > latest.after_label and ${byPeople}
      group by l.reviewer_id
    ) answer
    where latest.needed > json_array_length(f.label_ids)) end`;
  const { rows } = await sql<Outdated>`select * from (
    select i.id as interaction_id, i.external_id as interaction, r.summary, f.label, f.disputed, f.adjudicated,
      least(f.guideline_number, ${guidelineOfReplaced}) as guideline,
      f.revision_id, r.number as revision, c.number as current_revision,
      c.id as current_revision_id, r.evidence_hash <> c.evidence_hash as stale, seen.id as seen_by_id, seen.name as seen_by,
      coalesce((select max(item.needed) from ${items}),
        (select greatest(count(distinct reviewer_id), 1) from labels l
          where l.interaction_id = ${ownFamily} and ${byPeople} and not l.adjudicated and not l.verdict_shown)) as reviewers,
      ${isExcluded(question.id, 'c.id')} as excluded,
      exists (select from ${items} and q.strategy = 'second_look' and q.closed_at is null
        and (select count(distinct reviewer_id) < item.needed and bool_or(adjudicated) is not true from labels l
          where l.revision_id = any(${sameEvidence('item.revision_id')}) and l.id + 0 > item.after_label and ${byPeople})) as queued
    from ${labelsInForce(question.id)}
    join interactions i on i.id = f.interaction_id and i.erased_at is null
    join revisions r on r.id = f.revision_id
    join revisions c on c.interaction_id = i.id and c.number = i.revision
    left join lateral (
      select p.id, p.name from labels l join reviewers p on p.id = l.reviewer_id
      where l.id in (select value::bigint from json_array_elements_text(f.label_ids)) and not ${isBlind}
      order by l.id desc limit 1
    ) seen on true
  ) labelled where ${having[cause]} order by interaction_id`.execute(db);
  return rows;
}
