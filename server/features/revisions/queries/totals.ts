import type { Db } from '../../../platform/database/database.js';

/** Triggers update these totals, so they are exact and cheap to read. Aliases are not counted. */
interface Totals {
  interactions: number;
  erased: number;
  /** Rises when an interaction in a draw's frame is merged or erased. */
  reframings: number;
}

export async function selectTotals(db: Db, projectId: number): Promise<Totals> {
  const totals = await db
    .selectFrom('totals')
    .select(['interactions', 'erased', 'reframings'])
    .where('project_id', '=', projectId)
    .executeTakeFirst();
  return totals ?? { interactions: 0, erased: 0, reframings: 0 };
}
