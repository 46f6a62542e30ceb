// Where interactions and draws lie in time.
import { sql } from 'kysely';
import { anyId } from '../../../platform/database/any-id.js';
import type { Db } from '../../../platform/database/database.js';
import { during, type Span } from '../../detection/index.js';

/** The times of the first and the last interaction in the span. Null if there is none. */
export async function selectExtent(db: Db, projectId: number, span: Span = {}) {
  const { rows } = await sql<{ first: Date | null; last: Date | null }>`
    select min(i.occurred_at) as first, max(i.occurred_at) as last
    from interactions i where ${during(projectId, span)}`.execute(db);
  const { first, last } = rows[0] ?? {};
  return first && last ? { first, last } : null;
}

const members = sql`draw_members m
  join revisions r on r.id = m.revision_id join interactions i on i.id = r.interaction_id`;

/** For each of the draws that framed something in the span, the first and the last such interaction. */
export async function selectFrameExtents(db: Db, projectId: number, drawIds: number[], span: Span) {
  const { rows } = await sql<{ id: number; first: Date; last: Date; framed: number }>`
    select m.draw_id as id, min(i.occurred_at) as first, max(i.occurred_at) as last, count(*) as framed
    from ${members} where m.draw_id = ${anyId(drawIds)} and ${during(projectId, span)}
    group by 1`.execute(db);
  return rows;
}

/** How many interactions in the span at least one of the draws framed. */
export async function countFramed(db: Db, projectId: number, drawIds: number[], span: Span): Promise<number> {
  const { rows } = await sql<{ n: number }>`select count(distinct i.id) as n
    from ${members} where m.draw_id = ${anyId(drawIds)} and ${during(projectId, span)}`.execute(db);
  return rows[0]?.n ?? 0;
}

/** Those of the ids that took place in the span. */
export async function selectDuring(
  db: Db,
  projectId: number,
  ids: string[],
  span: Span,
): Promise<Set<string>> {
  const { rows } = await sql<{ id: string }>`
    select own.external_id as id
    from interactions own join interactions i on i.id = coalesce(own.merged_into, own.id)
    where own.project_id = ${projectId} and own.external_id = any(${ids}::text[])
      and ${during(projectId, span)}`.execute(db);
  return new Set(rows.map(({ id }) => id));
}
