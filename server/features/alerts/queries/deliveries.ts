import { sql } from 'kysely';
import { anyId } from '../../../platform/database/any-id.js';
import type { Db } from '../../../platform/database/database.js';
import type { Delivery } from '../alert.js';

/**
 * Marks the unannounced changes as announced, and returns them. Insert their deliveries in the same transaction.
 * Changes older than a day are not returned, so that a newly configured webhook does not get old alerts.
 */
export async function claimUnannounced(db: Db): Promise<{ id: number; project: string }[]> {
  const { rows } = await sql<{ id: number; project: string }>`
    with claimed as (
      update alert_changes c set announced = true
      from alert_windows w join projects p on p.id = w.project_id
      where w.id = c.window_id
        and c.id in (select id from alert_changes where not announced order by id for update)
      returning c.id, c.at, p.name as project
    )
    select id, project from claimed where at > now() - interval '1 day' order by id`.execute(db);
  return rows;
}

/** Marks all of the project's changes as announced, so that they are never sent. */
export async function markAnnounced(db: Db, projectId: number): Promise<void> {
  await sql`update alert_changes c set announced = true from alert_windows w
    where w.id = c.window_id and w.project_id = ${projectId}`.execute(db);
}

export async function hasUnannounced(db: Db): Promise<boolean> {
  return Boolean(
    await db
      .selectFrom('alert_changes')
      .select('id')
      .where(sql<boolean>`not announced`)
      .limit(1)
      .executeTakeFirst(),
  );
}

export async function insertDelivery(db: Db, delivery: { change_id: number; address: string; host: string }) {
  await db.insertInto('deliveries').values(delivery).execute();
}

function pending(db: Db) {
  return db
    .selectFrom('deliveries as d')
    .innerJoin('alert_changes as c', 'c.id', 'd.change_id')
    .innerJoin('alert_windows as w', 'w.id', 'c.window_id')
    .where('d.state', '=', 'pending');
}

/** The oldest pending delivery for each address and project, so that "resolved" never arrives before "firing". */
export function selectNextDeliveries(db: Db): Promise<{ job: string }[]> {
  return pending(db)
    .distinctOn(['d.address', 'w.project_id'])
    .select('d.job')
    .orderBy('d.address')
    .orderBy('w.project_id')
    .orderBy('d.change_id')
    .execute();
}

export function selectPendingDelivery(db: Db, job: string) {
  return pending(db)
    .innerJoin('projects as p', 'p.id', 'w.project_id')
    .select(['d.change_id', 'd.address', 'd.host', 'd.attempts', 'p.name as project'])
    .where('d.job', '=', job)
    .executeTakeFirst();
}

export async function updateDelivery(
  db: Db,
  job: string,
  outcome: Pick<Delivery, 'state' | 'attempts' | 'problem'>,
) {
  await db.updateTable('deliveries').set(outcome).where('job', '=', job).execute();
}

export function selectDeliveries(db: Db, changeIds: number[]): Promise<Delivery[]> {
  return db
    .selectFrom('deliveries')
    .select(['change_id', 'host', 'state', 'attempts', 'problem'])
    .where('change_id', '=', anyId(changeIds))
    .orderBy('host')
    .execute();
}
