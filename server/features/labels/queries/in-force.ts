import { sql } from 'kysely';
import type { LabelValue, Source } from '../../../core/label.js';
import type { Db } from '../../../platform/database/database.js';
import { familyIds, labelsWithAliases } from '../../revisions/index.js';
import { isNotRetracted } from './retractions.js';

export interface InForce {
  interaction_id: number;
  /** The newest revision that a counted label is on. Results are scored on this one. */
  revision_id: number;
  label: LabelValue;
  reason: string | null;
  disputed: boolean;
  source: Source;
  guideline_number: number;
  label_ids: number[];
}

/**
 * Each interaction's label in force, as a table `f`: the latest adjudicated label; else people's latest labels; else
 * models' latest labels. If those disagree, the label is disputed and counts as insufficient evidence. Labels on
 * different evidence do not disagree, so only those on the newest labelled evidence count. An alias's labels belong to
 * the interaction that it was merged into. In a large project each labelled revision costs a disk page to read, so
 * revisions are read only to compare evidence.
 */
export function labelsInForce(questionId: number, among?: number | number[]) {
  return sql<InForce>`(
    with given as (
      select l.id, coalesce(alias.merged_into, l.interaction_id) as interaction_id, l.revision_id, l.label, l.reason,
        l.source, l.guideline_number, l.labelled_at,
        case when l.adjudicated then 2 when l.source = 'person' then 1 else 0 end as priority,
        case when l.adjudicated then 0 else l.reviewer_id end as author
      from ${labelsWithAliases}
      where l.question_id = ${questionId}
        ${among === undefined ? sql`` : sql`and l.interaction_id in ${familyIds([among].flat())}`}
        and ${isNotRetracted('l.id')}
    ), ranked as (
      select *, first_value(priority) over best as best_priority, first_value(revision_id) over best as newest
      from given
      window best as (partition by interaction_id order by priority desc, revision_id desc)
    ), latest as (
      select distinct on (interaction_id, author) ranked.* from ranked
      left join (select id, evidence_hash from revisions) own on own.id = nullif(revision_id, newest)
      left join (select id, evidence_hash from revisions) other on other.id = nullif(newest, revision_id)
      where priority = best_priority and own.evidence_hash is not distinct from other.evidence_hash
      order by interaction_id, author, labelled_at desc, ranked.id desc
    )
    select interaction_id,
      max(revision_id) as revision_id,
      case when min(label) = max(label) then min(label) else 'insufficient_evidence' end as label,
      case when min(label) = max(label) then (array_agg(reason order by labelled_at desc, id desc))[1] end as reason,
      min(label) <> max(label) as disputed,
      min(source) as source,
      min(guideline_number) as guideline_number,
      json_agg(id order by id) as label_ids
    from latest
    group by interaction_id
  )`.as('f');
}

/** The labels in force, each with the revision that was labelled and the id that it was labelled under. */
export function selectLabelledSet(db: Db, questionId: number, interactionId?: number) {
  return db
    .selectFrom(labelsInForce(questionId, interactionId))
    .innerJoin('interactions as i', 'i.id', 'f.interaction_id')
    .innerJoin('revisions as r', 'r.id', 'f.revision_id')
    .innerJoin('interactions as own', 'own.id', 'r.interaction_id')
    .innerJoin('revisions as c', (join) =>
      join.onRef('c.interaction_id', '=', 'i.id').onRef('c.number', '=', 'i.revision'),
    )
    .select([
      'r.id as revision_id',
      'own.external_id as interaction',
      'r.number as revision',
      'f.label',
      'f.reason',
      'f.label_ids',
      'f.guideline_number as guideline_version',
      'f.source',
      'f.disputed',
      sql<boolean>`r.evidence_hash <> c.evidence_hash`.as('stale'),
      'r.release',
      'r.tenant',
      'r.complete as evidence_complete',
    ])
    .orderBy('i.id')
    .execute();
}
