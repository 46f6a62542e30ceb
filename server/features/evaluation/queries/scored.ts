// What an evaluation needs to know about the labelled set, besides the labels in force.
import { sql } from 'kysely';
import type { Result } from '../../../core/result.js';
import { anyId } from '../../../platform/database/any-id.js';
import type { Db } from '../../../platform/database/database.js';
import { isNotRetracted, labelsInForce, type InForce } from '../../labels/index.js';
import { familyIds, labelsWithAliases, sameEvidence } from '../../revisions/index.js';
import type { Results } from '../sample.js';

/**
 * Whether the label `l` may count in an estimate. Corrections made with the verdict in view always favour the
 * detector, so such a label counts only after a person has labelled the same evidence blind.
 */
export const isBlind = sql<boolean>`(not l.verdict_shown or exists (
  select from labels blind
  where blind.revision_id = any(${sameEvidence('l.revision_id')}) and blind.question_id + 0 = l.question_id and blind.id > l.id
    and blind.source = 'person' and not blind.verdict_shown
    and ${isNotRetracted('blind.id')}))`;

interface LabelDetails {
  revision_id: number;
  /** For an alias, the key of the interaction that it was merged into. */
  interaction_id: number;
  tools: string[];
  first_labelled_at: Date;
  /** The interaction's labels that wait for a blind one. */
  awaiting_blind: number[];
}

/** For each revision that has a label, by its id. */
export async function selectLabelDetails(db: Db, questionId: number): Promise<Map<number, LabelDetails>> {
  const { rows } = await sql<LabelDetails>`
    select r.id as revision_id, given.interaction_id, r.tools, first_labelled_at, awaiting_blind
    from (
      select coalesce(alias.merged_into, l.interaction_id) as interaction_id, array_agg(distinct revision_id) as revisions,
        min(least(labelled_at, recorded_at)) as first_labelled_at,
        coalesce(json_agg(l.id) filter (where not ${isBlind}), '[]') as awaiting_blind
      from ${labelsWithAliases}
      where question_id = ${questionId} and ${isNotRetracted('l.id')}
      group by 1
    ) given, unnest(revisions) revision_id join revisions r on r.id = revision_id`.execute(db);
  return new Map(rows.map((row) => [row.revision_id, row]));
}

/** What would be in force on these interactions without the labels that wait for a blind one. By interaction. */
export async function selectBlindLabels(db: Db, questionId: number, interactionIds: number[]) {
  if (!interactionIds.length) return new Map<number, InForce>();
  // The CTE `labels` shadows the table, so `labelsInForce` reads only these labels.
  const { rows } = await sql<InForce>`
    with labels as (select * from labels l where interaction_id in ${familyIds(interactionIds)} and ${isBlind})
    select * from ${labelsInForce(questionId)}`.execute(db);
  return new Map(rows.map((row) => [row.interaction_id, row]));
}

/** Verdicts and scores by revision id, and for a flag the reason of its first finding. By default, all. */
export async function selectOutcomes(db: Db, versionId: number, revisionIds?: number[]) {
  const rows = await db
    .selectFrom('results')
    .select(['revision_id', 'verdict', 'score'])
    .select(sql<string | null>`case when verdict = 'unsupported' then detail end`.as('detail'))
    .where('version_id', '=', versionId)
    .$if(revisionIds !== undefined, (all) => all.where('revision_id', '=', anyId(revisionIds ?? [])))
    .execute();
  return new Map(
    rows.map(({ revision_id, detail, ...outcome }): [number, Results[number]] => {
      const reason = detail && (JSON.parse(detail) as Pick<Result, 'findings'>).findings[0]?.reason;
      return [revision_id, reason ? { ...outcome, reason } : outcome];
    }),
  );
}
