// A conversation is still arriving for five minutes after it was last heard of: its next turn, a tool's span or a
// receipt may yet change its verdict. Queues, alerts, the inbox and rates wait until it has settled.
import { sql } from 'kysely';
import { storable } from '../../../core/text.js';
import type { Db } from '../../../platform/database/database.js';

const QUIET = sql`interval '5 minutes'`;

/** Of the interaction `i`. Null for an old record, so negate it with `isSettled`. */
export const isArriving = sql<boolean>`i.settles_at > now()`;
export const isSettled = sql<boolean>`(${isArriving}) is not true`;

/** When a record settles that is stored now, going by its `active_at`. One dated further off does not wait. */
export const settlesAt = sql`case when active_at between now() - ${QUIET} and now() + ${QUIET}
  then least(active_at, now()) + ${QUIET} end`;

/** Makes interactions wait from the time when they were heard of, whatever their own clocks say. */
export async function updateHeardOf(db: Db, projectId: number, heard: { id: string; at: Date }[]) {
  if (!heard.length) return;
  const ids = heard.map(({ id }) => storable(id));
  await sql`update interactions set settles_at = heard.at + ${QUIET}
    from unnest(${ids}::text[], ${heard.map(({ at }) => at.toISOString())}::text[]::timestamptz[]) heard (id, at)
    where project_id = ${projectId} and external_id = heard.id and external_id = any(${ids}::text[])`.execute(
    db,
  );
}
