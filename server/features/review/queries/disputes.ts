import { sql } from 'kysely';
import type { LabelValue } from '../../../core/label.js';
import type { Db } from '../../../platform/database/database.js';
import { labelsInForce } from '../../labels/index.js';
import { labelsWithAliases } from '../../revisions/index.js';
import { isExcluded } from './skip-exclude-refer.js';

export interface Dispute {
  /** Orders the disputes. */
  key: number;
  interaction: string;
  summary: string;
  labels: LabelValue[];
}

/** Those that nobody has excluded or erased, oldest interaction first. */
export async function selectDisputes(db: Db, questionId: number): Promise<Dispute[]> {
  // Working out the label in force takes long, and only differing labels can be a dispute.
  const differing = await sql<{ id: number }>`select coalesce(alias.merged_into, l.interaction_id) as id
    from ${labelsWithAliases} where question_id = ${questionId} group by 1 having min(label) <> max(label)`.execute(
    db,
  );
  if (!differing.rows.length) return [];
  const { rows } = await sql<Dispute>`
    select i.id as key, i.external_id as interaction, r.summary,
      array(select label from labels
        where id in (select value::bigint from json_array_elements_text(f.label_ids)) order by label) as labels
    from ${labelsInForce(
      questionId,
      differing.rows.map(({ id }) => id),
    )}
    join interactions i on i.id = f.interaction_id and i.erased_at is null
    join revisions r on r.id = f.revision_id
    where f.disputed
      and not ${isExcluded(questionId, 'r.id')}
    order by i.id`.execute(db);
  return rows;
}
