import { sql } from 'kysely';
import type { Version } from '../../../core/detector.js';
import type { Db } from '../../../platform/database/database.js';
import type { LiveChange } from '../live-change.js';

/** Moves `live` to the version, or away from it if it is switched off, and records the change. Hold the project's lock on detectors. */
export async function updateLive(
  db: Db,
  projectId: number,
  { name, number }: Pick<Version, 'name' | 'number'>,
  why: Pick<LiveChange, 'cause' | 'actor' | 'note'>,
): Promise<void> {
  await sql`
    with detector as (select id, live_number from detectors where project_id = ${projectId} and name = ${name}),
      moved as (update detectors set live_number = ${why.cause === 'switched off' ? null : number} where id = (select id from detector))
    insert into live_changes (detector_id, number, previous, cause, actor, note)
    select id, ${number}::int, live_number, ${why.cause}::text, ${why.actor}::text, ${why.note}::text from detector`.execute(
    db,
  );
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
