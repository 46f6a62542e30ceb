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

/** The keys of the interactions, not erased, whose current evidence is excluded from review. */
export async function selectExcluded(db: Db, projectId: number, questionId: number): Promise<Set<number>> {
  const rows = await currentRevisions(db, projectId)
    .innerJoin('revisions as judged', 'judged.interaction_id', 'i.id')
    .innerJoin('exclusions as e', 'e.revision_id', 'judged.id')
    .select('i.id')
    .where('e.question_id', '=', questionId)
    .whereRef('judged.evidence_hash', '=', 'r.evidence_hash')
    .where('i.erased_at', 'is', null)
    .execute();
  return new Set(rows.map(({ id }) => id));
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
