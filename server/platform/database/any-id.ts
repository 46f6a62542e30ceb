import { sql } from 'kysely';

/** For `where(column, '=', anyId(ids))`. One parameter however many ids there are, and none is fine too. */
export function anyId(ids: number[]) {
  return sql<number>`any(${ids}::bigint[])`;
}
