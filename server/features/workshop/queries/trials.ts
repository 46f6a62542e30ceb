import { anyId } from '../../../platform/database/any-id.js';
import type { Db } from '../../../platform/database/database.js';

/** By id, the hashes of the revisions that have not been erased. Masking one adds to them. */
export async function selectReadable(db: Db, revisionIds: number[]): Promise<Map<number, string>> {
  const rows = await db
    .selectFrom('revisions as r')
    .select(['r.id', 'r.content_hash', 'r.other_hashes'])
    .where('r.id', '=', anyId(revisionIds))
    .where('r.document', '<>', '')
    .execute();
  return new Map(
    rows.map(({ id, content_hash, other_hashes }) => [id, [content_hash, ...other_hashes].join()]),
  );
}
