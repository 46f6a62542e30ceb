import type { Db } from '../../../platform/database/database.js';

export async function selectHelpDesk(db: Db, projectId: number): Promise<string | undefined> {
  const row = await db
    .selectFrom('help_desks')
    .select('template')
    .where('project_id', '=', projectId)
    .executeTakeFirst();
  return row?.template || undefined;
}

/** An empty template stands for none. */
export async function upsertHelpDesk(db: Db, projectId: number, template: string): Promise<void> {
  await db
    .insertInto('help_desks')
    .values({ project_id: projectId, template })
    .onConflict((conflict) => conflict.column('project_id').doUpdateSet({ template }))
    .execute();
}
