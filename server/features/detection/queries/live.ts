import type { Version } from '../../../core/detector.js';
import type { Db } from '../../../platform/database/database.js';
import type { LiveChange } from '../live-change.js';

/** Moves `live` to the version, and records the change. Hold the project's lock on detectors. */
export async function updateLive(
  db: Db,
  projectId: number,
  { name, number }: Pick<Version, 'name' | 'number'>,
  why: Pick<LiveChange, 'cause' | 'actor' | 'note'>,
): Promise<void> {
  const { id, live_number } = await db
    .selectFrom('detectors')
    .select(['id', 'live_number'])
    .where('project_id', '=', projectId)
    .where('name', '=', name)
    .executeTakeFirstOrThrow();
  await db.updateTable('detectors').set({ live_number: number }).where('id', '=', id).execute();
  await db
    .insertInto('live_changes')
    .values({ ...why, detector_id: id, number, previous: live_number })
    .execute();
}

/** Oldest first. */
export function selectLiveChanges(db: Db, projectId: number, name: string): Promise<LiveChange[]> {
  return db
    .selectFrom('live_changes as c')
    .innerJoin('detectors as d', 'd.id', 'c.detector_id')
    .select(['d.name', 'c.number', 'c.previous', 'c.cause', 'c.actor', 'c.note', 'c.at'])
    .where('d.project_id', '=', projectId)
    .where('d.name', '=', name)
    .orderBy('c.id')
    .execute();
}
