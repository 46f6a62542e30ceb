import { sql, type Insertable } from 'kysely';
import { versionName } from '../../../core/names.js';
import { anyId } from '../../../platform/database/any-id.js';
import type { Db } from '../../../platform/database/database.js';
import type { Tables } from '../../../platform/database/tables.js';
import { unjudged } from '../../detection/index.js';
import { isRunning } from '../../ingest/index.js';
import { currentRevisions } from '../../revisions/index.js';
import type { AlertRule, AlertWindow } from '../alert.js';

export interface StoredRule extends AlertRule {
  /** The id of the last revision that has been taken in. */
  through: number;
  /** How far windows have come, in the conversations' own time. */
  reached: Date | null;
}

/** By detector name. */
export async function selectRules(db: Db, projectId: number): Promise<Map<string, StoredRule>> {
  const rows = await db
    .selectFrom('alert_rules')
    .select(['detector', 'enabled', 'rate_limit', 'coverage_floor', 'window_size', 'through', 'reached'])
    .where('project_id', '=', projectId)
    .execute();
  return new Map(rows.map(({ detector, ...rule }) => [detector, rule]));
}

export async function upsertRule(
  db: Db,
  projectId: number,
  detector: string,
  rule: StoredRule,
): Promise<void> {
  await db
    .insertInto('alert_rules')
    .values({ ...rule, project_id: projectId, detector })
    .onConflict((conflict) => conflict.columns(['project_id', 'detector']).doUpdateSet(rule))
    .execute();
}

/**
 * The id up to which revisions after `after` can be taken in. It stops where a running import began, because a file
 * may be in any order. A project's revisions are committed in the order of their ids, so none can appear below this
 * id later.
 */
export async function selectReadyThrough(db: Db, projectId: number, after: number): Promise<number> {
  const importing = sql<boolean>`r.created_at >= (select min(started_at) from imports
    where project_id = ${projectId} and ${isRunning})`;
  const { through } = await currentRevisions(db, projectId)
    .select(sql<number | null>`coalesce(min(r.id) filter (where ${importing}) - 1, max(r.id))`.as('through'))
    .where('r.id', '>', after)
    .executeTakeFirstOrThrow();
  return through ?? after;
}

/** Revision ids above `after`, up to and including `through`. */
export interface RevisionIdRange {
  after: number;
  through: number;
}

export async function selectUnjudgedIn(
  db: Db,
  projectId: number,
  versionId: number,
  { after, through }: RevisionIdRange,
) {
  const rows = await unjudged(db, projectId, versionId, after)
    .select('r.id')
    .where('r.id', '<=', through)
    .orderBy('r.id')
    .execute();
  return rows.map(({ id }) => id);
}

export async function insertWindow(db: Db, window: Insertable<Tables['alert_windows']>): Promise<number> {
  return (await db.insertInto('alert_windows').values(window).returning('id').executeTakeFirstOrThrow()).id;
}

/** Keeps a detector's latest windows, and those that an alert or a recent interaction refers to. */
export async function deleteOldWindows(
  db: Db,
  projectId: number,
  detector: string,
  kept: number,
): Promise<void> {
  const own = sql`project_id = ${projectId} and detector = ${detector}`;
  await sql`delete from alert_windows w
    where ${own} and id <= (select id from alert_windows where ${own} order by id desc offset ${kept} limit 1)
      and not exists (select from alert_changes where window_id = w.id)
      and not exists (select from alert_members where window_id = w.id)`.execute(db);
}

export interface ClosedWindow {
  id: number;
  window: AlertWindow;
}

function windows(db: Db) {
  return db
    .selectFrom('alert_windows as w')
    .innerJoin('detector_versions as v', 'v.id', 'w.version_id')
    .selectAll('w')
    .select('v.number');
}

function toWindow(row: Awaited<ReturnType<ReturnType<typeof windows>['execute']>>[number]): ClosedWindow {
  const { interactions, flagged, undecided, rate_limit, coverage_floor, flagged_release, undecided_release } =
    row;
  const window = {
    detector: versionName({ name: row.detector, number: row.number }),
    interactions,
    flagged,
    undecided,
    rate_limit,
    coverage_floor,
    from: row.first_at.toISOString(),
    to: row.last_at.toISOString(),
    flagged_release,
    undecided_release,
  };
  return { id: row.id, window };
}

/** Newest first. */
export async function selectLatestWindows(db: Db, projectId: number, detector: string, limit: number) {
  const rows = await windows(db)
    .where('w.project_id', '=', projectId)
    .where('w.detector', '=', detector)
    .orderBy('w.id', 'desc')
    .limit(limit)
    .execute();
  return rows.map(toWindow);
}

export async function selectWindows(db: Db, ids: number[]): Promise<Map<number, AlertWindow>> {
  const rows = await windows(db).where('w.id', '=', anyId(ids)).execute();
  return new Map(rows.map((row) => [row.id, toWindow(row).window]));
}
