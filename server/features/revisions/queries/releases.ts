import { sql } from 'kysely';
import type { Db } from '../../../platform/database/database.js';

export interface KnownRelease {
  release: string;
  /** When its first interaction took place. */
  since: Date;
}

/** The agent's releases, oldest first. It steps through the index from one to the next, and counts nothing. */
export async function selectReleases(db: Db, projectId: number): Promise<KnownRelease[]> {
  const first = (after: unknown) => sql`(select release, occurred_at, id from interactions
    where project_id = ${projectId} and release > ${after} and merged_into is null
    order by release, occurred_at, id limit 1)`;
  const { rows } = await sql<KnownRelease>`
    with recursive found as (${first('')} union all select next.* from found, lateral ${first(sql`found.release`)} next)
    select release, occurred_at as since from found order by occurred_at, id`.execute(db);
  return rows;
}
