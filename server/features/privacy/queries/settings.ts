import type { Privacy } from '../../../core/privacy.js';
import type { Db } from '../../../platform/database/database.js';

/** Returns undefined if the project never had a privacy setting. */
export function selectPrivacy(
  db: Db,
  projectId: number,
): Promise<{ key: string; settings: Privacy } | undefined> {
  return db
    .selectFrom('privacy')
    .select(['key', 'settings'])
    .where('project_id', '=', projectId)
    .executeTakeFirst();
}

/** `key` is used the first time only: with another, the same value would get another token. */
export async function upsertPrivacy(db: Db, projectId: number, privacy: Privacy, key: string): Promise<void> {
  const settings = JSON.stringify(privacy);
  await db
    .insertInto('privacy')
    .values({ project_id: projectId, key, settings })
    .onConflict((conflict) => conflict.column('project_id').doUpdateSet({ settings }))
    .execute();
}
