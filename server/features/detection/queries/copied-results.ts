// A version that cannot run here has only the results that it was given. They hold for every revision with the
// same evidence, so they are copied there, and every query finds a result under the revision's own id.
import { sql } from 'kysely';
import { anyId } from '../../../platform/database/any-id.js';
import type { Db } from '../../../platform/database/database.js';
import { sameEvidence } from '../../revisions/index.js';
import { selectOutsideVersionIds } from './versions.js';

const COLUMNS = sql`verdict, score, claims, unsupported_claims, undecided_claims, claim_tools, claim_verdicts, detail`;

/** Where one of the revisions lacks a version's result, copies it from the newest with the same evidence. */
export async function copyResults(db: Db, versionIds: number[], revisionIds: number[]): Promise<void> {
  if (!versionIds.length || !revisionIds.length) return;
  await sql`
    insert into results (version_id, revision_id, copied, ${COLUMNS})
    select version_id, wanted.id, true, ${COLUMNS}
    from unnest(${revisionIds}::bigint[]) wanted (id), lateral (
      select distinct on (version_id) * from results
      where revision_id = any(${sameEvidence('wanted.id')}) and version_id + 0 = ${anyId(versionIds)} and not copied
      order by version_id, revision_id desc
    ) given
    where given.revision_id <> wanted.id
    order by 1, 2
    on conflict do nothing`.execute(db);
}

/** Does that for every outside detector. Hold the project's lock on interactions, as an import of scores does. */
export async function copyOutsideResults(db: Db, projectId: number, revisionIds: number[]): Promise<void> {
  if (!revisionIds.length) return;
  await copyResults(db, await selectOutsideVersionIds(db, projectId), revisionIds);
}

/** Makes way for results that were given on these very revisions. */
export async function deleteCopies(db: Db, versionId: number, revisionIds: number[]): Promise<void> {
  await db
    .deleteFrom('results')
    .where('version_id', '=', versionId)
    .where('revision_id', '=', anyId(revisionIds))
    .where('copied', '=', true)
    .execute();
}
