import { sql } from 'kysely';
import { anyId } from '../../../platform/database/any-id.js';
import type { Db } from '../../../platform/database/database.js';

/** Several batches of records of this size fit in a small heap. */
const LARGE_BYTES = 256 * 1024;

/** Splits revision ids by the size of their records, which Postgres knows without reading them. */
export async function splitBySize(
  db: Db,
  revisionIds: number[],
): Promise<{ small: number[]; large: number[] }> {
  if (!revisionIds.length) return { small: [], large: [] };
  const rows = await db
    .selectFrom('revisions')
    .select('id')
    .where('id', '=', anyId(revisionIds))
    .where(sql`octet_length(document)`, '>', LARGE_BYTES)
    .execute();
  const large = rows.map(({ id }) => id);
  return { small: revisionIds.filter((id) => !large.includes(id)), large };
}

/** The record as JSON text, unless the version has a result for it. It is empty if it has been erased. */
export async function selectUnjudgedDocument(
  db: Db,
  versionId: number,
  revisionId: number,
): Promise<string | undefined> {
  const result = db
    .selectFrom('results')
    .where('version_id', '=', versionId)
    .where('revision_id', '=', revisionId);
  const row = await db
    .selectFrom('revisions')
    .select('document')
    .where('id', '=', revisionId)
    .where((where) => where.not(where.exists(result.select('revision_id'))))
    .executeTakeFirst();
  return row?.document;
}
