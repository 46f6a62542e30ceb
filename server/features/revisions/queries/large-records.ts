// Large records are read one at a time, because a batch of them would not fit in memory.
import { sql } from 'kysely';
import { anyId } from '../../../platform/database/any-id.js';
import type { Db } from '../../../platform/database/database.js';

/** Postgres knows a document's size without reading it. */
export const isLargeRecord = sql<boolean>`(octet_length(r.document) > 256 * 1024)`;

export async function splitBySize(
  db: Db,
  revisionIds: number[],
): Promise<{ small: number[]; large: number[] }> {
  if (!revisionIds.length) return { small: [], large: [] };
  const rows = await db
    .selectFrom('revisions as r')
    .select('id')
    .where('id', '=', anyId(revisionIds))
    .where(isLargeRecord)
    .execute();
  const large = rows.map(({ id }) => id);
  return { small: revisionIds.filter((id) => !large.includes(id)), large };
}
