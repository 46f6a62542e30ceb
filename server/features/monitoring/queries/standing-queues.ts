import { sql } from 'kysely';
import type { Db } from '../../../platform/database/database.js';
import type { Standing } from '../standing-schedule.js';

export function selectStanding(db: Db, projectId: number) {
  return db
    .selectFrom('standing_queues as s')
    .leftJoin('queues as q', 'q.id', 's.queue_id')
    .selectAll('s')
    .select('q.name as queue')
    .where('s.project_id', '=', projectId)
    .orderBy('s.id')
    .execute();
}

/** False if the name is taken. */
export async function insertStanding(db: Db, projectId: number, standing: Standing): Promise<boolean> {
  const inserted = await db
    .insertInto('standing_queues')
    .values({ ...standing, project_id: projectId })
    .onConflict((conflict) => conflict.doNothing())
    .returning('id')
    .execute();
  return inserted.length > 0;
}

export async function updateStanding(db: Db, id: number, standing: Standing): Promise<void> {
  await db.updateTable('standing_queues').set(standing).where('id', '=', id).execute();
}

export async function updateDrawn(
  db: Db,
  id: number,
  outcome: { period: string; queue_id?: number; problem: string | null },
) {
  await db.updateTable('standing_queues').set(outcome).where('id', '=', id).execute();
}

export async function deleteStanding(db: Db, id: number): Promise<void> {
  await db.deleteFrom('standing_queues').where('id', '=', id).execute();
}

/** The median seconds of the question's latest timed labels, by whoever gave them. */
export async function selectTeamPace(db: Db, questionId: number): Promise<number | null> {
  const { rows } = await sql<{ seconds: number | null }>`
    select percentile_cont(0.5) within group (order by seconds) as seconds from (
      select seconds from labels where question_id = ${questionId} and source = 'person' and seconds is not null
      order by id desc limit 200
    ) recent having count(*) >= 10`.execute(db);
  return rows[0]?.seconds ?? null;
}
