import { sql, type Insertable } from 'kysely';
import type { Version } from '../../../core/detector.js';
import type { Db } from '../../../platform/database/database.js';
import type { Tables } from '../../../platform/database/tables.js';

/** A project's versions, by detector and then newest first. */
export async function selectVersions(db: Db, projectId: number): Promise<Version[]> {
  const rows = await db
    .selectFrom('detector_versions as v')
    .innerJoin('detectors as d', 'd.id', 'v.detector_id')
    .innerJoin('questions as q', 'q.id', 'd.question_id')
    .select([
      'v.id',
      'd.name',
      'v.number',
      'q.name as question',
      'q.id as questionId',
      'd.live_number',
      'v.kind',
      'v.logic_revision as logicRevision',
      'v.source',
      'v.hash',
      'v.description',
      'v.created_at as createdAt',
    ])
    .where('d.project_id', '=', projectId)
    .orderBy('d.id')
    .orderBy('v.number', 'desc')
    .execute();
  return rows.map(({ live_number, ...version }) => ({
    ...version,
    live: live_number === version.number,
    off: live_number === null && version.kind !== null,
  }));
}

type NewVersion = Omit<Insertable<Tables['detector_versions']>, 'detector_id' | 'number'>;

/** Adds the detector's next version, and the detector if it is new. Hold the project's lock on detectors. */
export function insertVersion(
  db: Db,
  detector: { project_id: number; question_id: number; name: string },
  version: NewVersion,
): Promise<{ id: number; number: number }> {
  return db
    .with('detector', (query) =>
      query
        .insertInto('detectors')
        .values(detector)
        .onConflict((conflict) =>
          conflict.columns(['project_id', 'name']).doUpdateSet({ name: detector.name }),
        )
        .returning('id'),
    )
    .insertInto('detector_versions')
    .values({
      ...version,
      detector_id: sql`(select id from detector)`,
      number: sql`(select coalesce(max(number), 0) + 1 from detector_versions where detector_id = (select id from detector))`,
    })
    .returning(['id', 'number'])
    .executeTakeFirstOrThrow();
}

export async function selectOutsideVersionIds(db: Db, projectId: number): Promise<number[]> {
  const rows = await db
    .selectFrom('detector_versions as v')
    .innerJoin('detectors as d', 'd.id', 'v.detector_id')
    .select('v.id')
    .where('d.project_id', '=', projectId)
    .where('v.kind', 'is', null)
    .execute();
  return rows.map(({ id }) => id);
}
