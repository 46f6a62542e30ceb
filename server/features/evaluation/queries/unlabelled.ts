// The interactions that cannot be given a label, or cannot be drawn for one.
import { sql } from 'kysely';
import { anyId } from '../../../platform/database/any-id.js';
import type { Db } from '../../../platform/database/database.js';
import { currentRevisions, hasOutlived, labelsWithAliases } from '../../revisions/index.js';

/** The keys of those among the interactions that are erased or expired. */
export async function selectErased(db: Db, interactionIds: number[]): Promise<Set<number>> {
  const rows = await db
    .selectFrom('interactions')
    .select('id')
    .where('id', '=', anyId(interactionIds))
    .where('erased_at', 'is not', null)
    .execute();
  return new Set(rows.map(({ id }) => id));
}

/**
 * The keys of the interactions, not erased, whose current evidence is excluded from review. Each step is a look-up by
 * key: with outdated statistics, Postgres would run a join over all revisions for each interaction.
 */
export async function selectExcluded(db: Db, questionId: number): Promise<Set<number>> {
  const { rows } = await sql<{ id: number | null }>`
    select (select id from interactions i
      where i.id = judged.interaction_id and i.merged_into is null and i.erased_at is null
        and judged.evidence_hash = (select evidence_hash from revisions where interaction_id = i.id and number = i.revision))
    from revisions judged
    where judged.id = any(array(select revision_id from exclusions where question_id = ${questionId}))`.execute(
    db,
  );
  return new Set(rows.flatMap(({ id }) => id ?? []));
}

/** The keys of the interactions that a label on any question has kept from expiry. */
export async function selectOutlived(db: Db, projectId: number): Promise<Set<number>> {
  const labelled = sql<number>`(select coalesce(alias.merged_into, l.interaction_id) from ${labelsWithAliases}
    where l.question_id in (select id from questions where project_id = ${projectId}))`;
  const rows = await currentRevisions(db, projectId)
    .select('i.id')
    .where('i.id', 'in', labelled)
    .where('i.erased_at', 'is', null)
    .where(hasOutlived(projectId))
    .execute();
  return new Set(rows.map(({ id }) => id));
}
