import { sql } from 'kysely';
import type { LabelValue, Source } from '../../../core/label.js';
import type { Db } from '../../../platform/database/database.js';
import { familyIds, labelsWithAliases, newestWithEvidence } from '../../revisions/index.js';
import { givenAt } from './given-at.js';
import { isNotRetracted } from './retractions.js';

export interface InForce {
  interaction_id: number;
  /** The newest revision that a counted label is on. Results are scored on this one. */
  revision_id: number;
  label: LabelValue;
  reason: string | null;
  disputed: boolean;
  adjudicated: boolean;
  source: Source;
  guideline_number: number;
  label_ids: number[];
}

/**
 * Each interaction's label in force, as a table `f`. People's labels go before models'. Labels on different evidence
 * or under different guidelines do not disagree, so only those on the newest evidence count: each reviewer's latest,
 * and of these the ones under the newest guideline. An adjudicated label goes before the rest, until a later one uses
 * a newer guideline. If what is left disagrees, the label is disputed and counts as insufficient evidence.
 *
 * An alias's labels belong to the interaction that it was merged into. In a large project each labelled revision costs
 * a disk page to read, so revisions are read only to compare evidence. The ranks are tested with `<=`, because after
 * `=` Postgres expects a single row, and joins the result in a nested loop.
 */
export function labelsInForce(questionId: number, among?: number | number[]) {
  return sql<InForce>`(
    with given as (
      select l.id, coalesce(alias.merged_into, l.interaction_id) as interaction_id, l.revision_id, l.label, l.reason,
        l.source, l.guideline_number, l.adjudicated, ${givenAt} as given_at,
        l.adjudicated or l.source = 'person' as by_person,
        case when l.adjudicated then 0 else l.reviewer_id end as author
      from ${labelsWithAliases}
      where l.question_id = ${questionId}
        ${among === undefined ? sql`` : sql`and l.interaction_id in ${familyIds([among].flat())}`}
        and ${isNotRetracted('l.id')}
    ), placed as (
      select *, case when min(revision_id) over own < max(revision_id) over own
        then ${newestWithEvidence('given.revision_id')} end as evidence
      from given window own as (partition by interaction_id)
    ), latest as (
      select distinct on (interaction_id, author) * from (
        select *, rank() over (partition by interaction_id order by by_person desc, evidence desc) from placed
      ) ranked where rank <= 1
      order by interaction_id, author, given_at desc, id desc
    ), aged as (
      select *, row_number() over (partition by interaction_id order by given_at desc, id desc) as age from latest
    ), counted as (
      select *, rank() over (partition by interaction_id
        order by adjudicated and age = 1 desc, guideline_number desc, adjudicated desc) as standing
      from aged
    )
    select interaction_id,
      max(revision_id) as revision_id,
      case when min(label) = max(label) then min(label) else 'insufficient_evidence' end as label,
      case when min(label) = max(label) then (array_agg(reason order by age))[1] end as reason,
      min(label) <> max(label) as disputed,
      bool_or(adjudicated) as adjudicated,
      min(source) as source,
      min(guideline_number) as guideline_number,
      json_agg(id order by id) as label_ids
    from counted where standing <= 1
    group by interaction_id
  )`.as('f');
}

/** Whether the interaction `i` now has other evidence than its label in force `f` was given on. */
export const isStale = sql<boolean>`coalesce((select evidence_hash from revisions where id = f.revision_id) <>
  (select evidence_hash from revisions where interaction_id = i.id and number = i.revision), false)`;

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
