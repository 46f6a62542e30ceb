// Each day's counts, kept so that a long period need not be counted again. Triggers note the days that change.
import { sql } from 'kysely';
import type { Db } from '../../../platform/database/database.js';
import { isArriving } from '../../revisions/index.js';
import type { Span } from '../rates.js';
import { at } from './rates.js';

const START = sql`(extract(epoch from day) * 1000)::bigint as start`;

const unsettledDays = (
  projectId: number,
) => sql`(select distinct date_trunc('day', i.occurred_at, 'UTC') as day
  from interactions i where i.project_id = ${projectId} and ${isArriving}) unsettled`;

/** The days wholly in the span that have all these summaries and have not changed since, in order. */
export async function selectSummaries<Row>(db: Db, projectId: number, names: string[], { from, to }: Span) {
  const { rows } = await sql<{ start: number; parts: Row[][] }>`
    select ${START}, json_agg(counts) as parts from day_summaries s
    where project_id = ${projectId} and name = any(${names}::text[])
      ${from ? sql`and day >= ${at(from)}` : sql``} ${to ? sql`and day + interval '24 hours' <= ${at(to)}` : sql``}
      and not exists (select from changed_days where project_id = s.project_id and day = s.day)
    group by day having count(*) = ${new Set(names).size} order by day`.execute(db);
  return rows.map(({ start, parts }) => ({ day: new Date(start), parts }));
}

/**
 * Days that have changed or lack one of the summaries, newest first. A day that is still getting interactions
 * is left for later.
 */
export async function selectDueDays(db: Db, projectId: number, names: string[]): Promise<Date[]> {
  const { rows } = await sql<{ start: number }>`select ${START} from (
    select day from changed_days where project_id = ${projectId}
    union
    select day from day_summaries where project_id = ${projectId}
      group by day having not array_agg(name) @> ${names}::text[]
    except
    select date_trunc('day', max(occurred_at), 'UTC') from interactions
      where project_id = ${projectId} and occurred_at between now() - interval '5 minutes' and now()
    except
    select day from ${unsettledDays(projectId)}
  ) due order by day desc`.execute(db);
  return rows.map(({ start }) => new Date(start));
}

/**
 * Call it first, in the transaction that counts the day again. An uncommitted change locks its row in
 * `changed_days`, or adds a new row, so the day stays marked as changed.
 */
export async function clearDay(db: Db, projectId: number, day: Date): Promise<void> {
  await sql`delete from changed_days where id in (
    select id from changed_days where project_id = ${projectId} and day = ${at(day)} for update skip locked)`.execute(
    db,
  );
  // Nothing is written when a conversation settles, so its day has to stay marked until then.
  await sql`insert into changed_days (project_id, day)
    select ${projectId}, day from ${unsettledDays(projectId)} where day = ${at(day)}`.execute(db);
  await sql`delete from day_summaries where project_id = ${projectId} and day = ${at(day)}`.execute(db);
}

export async function insertSummaries(
  db: Db,
  projectId: number,
  day: Date,
  summaries: Record<string, unknown[]>,
) {
  await sql`insert into day_summaries (project_id, day, name, counts)
    select ${projectId}, ${at(day)}, key, value from json_each(${JSON.stringify(summaries)}::text::json)`.execute(
    db,
  );
}
