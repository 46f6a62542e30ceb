import type { Privacy } from '../../../core/privacy.js';
import type { Db } from '../../../platform/database/database.js';

export function selectPrivacy(db: Db, projectId: number) {
  return db.selectFrom('privacy').selectAll().where('project_id', '=', projectId).executeTakeFirstOrThrow();
}

/** The database makes the key. It never changes: with another, the same value would get another token. */
export async function insertPrivacy(db: Db, projectId: number, privacy: Privacy): Promise<void> {
  await db
    .insertInto('privacy')
    .values({ project_id: projectId, settings: JSON.stringify(privacy) })
    .execute();
}

export async function updatePrivacy(db: Db, projectId: number, privacy: Privacy): Promise<void> {
  await db
    .updateTable('privacy')
    .set({ settings: JSON.stringify(privacy) })
    .where('project_id', '=', projectId)
    .execute();
}
