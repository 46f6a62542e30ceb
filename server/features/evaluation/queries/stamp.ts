import { sql } from 'kysely';
import type { Db } from '../../../platform/database/database.js';

/**
 * Text that changes with anything that a sample is made from, apart from versions and their results. Labels,
 * retractions and draws are only ever added. Masking and erasure show in the settings, the totals and the audit log.
 */
export async function selectStamp(db: Db, projectId: number, questionId: number): Promise<string> {
  const { rows } = await sql<{ stamp: string }>`select json_build_array(
    (select count(*) from labels where question_id = ${questionId}),
    (select count(*) from retractions),
    array(select revision_id from exclusions where question_id = ${questionId} order by 1),
    array(select (d.id, closed_at) from draws d join queues q on q.id = queue_id where question_id = ${questionId} order by d.id),
    (select totals from totals where project_id = ${projectId}),
    (select (settings, unmasked, masking_after) from privacy where project_id = ${projectId}),
    (select max(id) from audit where project_id = ${projectId}))::text as stamp`.execute(db);
  return rows[0]?.stamp ?? '';
}
