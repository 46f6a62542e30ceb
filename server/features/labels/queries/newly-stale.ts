import { sql } from 'kysely';
import type { Db } from '../../../platform/database/database.js';
import { ownFamily, sameEvidence } from '../../revisions/index.js';
import { isNotRetracted } from './retractions.js';

/** Counts the labelled interactions that have got other evidence, without a label, in a revision after `since`. */
export async function countNewlyStale(db: Db, projectId: number, since: number): Promise<number> {
  const { rows } = await sql<{ n: number }>`
    select count(*) as n from revisions r join interactions i on i.id = r.interaction_id and i.revision = r.number
    where r.id > ${since} and r.number > 1 and i.project_id = ${projectId} and i.merged_into is null
      and r.evidence_hash <> (select evidence_hash from revisions
        where interaction_id = i.id and id + 0 <= ${since} order by number desc limit 1)
      and exists (select from labels l
        where l.interaction_id = ${ownFamily}
          and ${isNotRetracted('l.id')}
        group by l.question_id having not bool_or(l.revision_id = any(${sameEvidence('r.id')})))`.execute(db);
  return rows[0]?.n ?? 0;
}
