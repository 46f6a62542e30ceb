import { sql, type Updateable } from 'kysely';
import type { Privacy } from '../../../core/privacy.js';
import type { Db } from '../../../platform/database/database.js';
import type { Tables } from '../../../platform/database/tables.js';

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

export async function updatePrivacy(
  db: Db,
  projectId: number,
  changes: Updateable<Tables['privacy']>,
): Promise<void> {
  await db.updateTable('privacy').set(changes).where('project_id', '=', projectId).execute();
}

/** Whatever arrives is counted in an import. */
export async function hasContent(db: Db, projectId: number): Promise<boolean> {
  return !!(await db
    .selectFrom('imports')
    .select('id')
    .where('project_id', '=', projectId)
    .limit(1)
    .executeTakeFirst());
}

/** The share of the project's interactions up to this one. */
export async function selectShareMasked(db: Db, projectId: number, after: number): Promise<number> {
  const { rows } = await sql<{ share: number | null }>`
    select avg((id <= ${after})::int)::float8 as share from interactions where project_id = ${projectId}`.execute(
    db,
  );
  return rows[0]?.share ?? 0;
}
