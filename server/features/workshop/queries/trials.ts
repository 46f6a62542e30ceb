import { anyId } from '../../../platform/database/any-id.js';
import type { Db } from '../../../platform/database/database.js';

/** The content hashes of the revisions that have not been erased, by revision id. */
export async function selectReadable(db: Db, revisionIds: number[]): Promise<Map<number, string>> {
  const rows = await db
    .selectFrom('revisions as r')
    .select(['r.id', 'r.content_hash'])
    .where('r.id', '=', anyId(revisionIds))
    .where('r.document', '<>', '')
    .execute();
  return new Map(rows.map(({ id, content_hash }) => [id, content_hash]));
}

/** The records as JSON text, by revision id. */
export async function selectDocuments(db: Db, revisionIds: number[]): Promise<Map<number, string>> {
  if (!revisionIds.length) return new Map();
  const rows = await db
    .selectFrom('revisions')
    .select(['id', 'document'])
    .where('id', '=', anyId(revisionIds))
    .execute();
  return new Map(rows.map(({ id, document }) => [id, document]));
}
