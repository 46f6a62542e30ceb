import { sql } from 'kysely';
import { storable } from '../../../core/text.js';
import type { Db } from '../../../platform/database/database.js';
import type { Facet } from '../filter.js';

/**
 * A facet's values in order, from `first` on. It jumps from one distinct value to the next in the column's index, so
 * the number of interactions does not matter.
 */
export async function selectFacetValues(
  db: Db,
  projectId: number,
  facet: Facet,
  first: string,
  limit: number,
): Promise<string[]> {
  const [column, table] =
    facet === 'tool'
      ? [sql`name`, sql`tools where`]
      : [sql.ref(facet), sql`interactions where merged_into is null and`];
  const lowest = (condition: unknown) =>
    sql`select ${column} from ${table} project_id = ${projectId} and ${column} ${condition} order by ${column} limit 1`;
  const { rows } = await sql<{ value: string }>`
    with recursive found (value) as (
      (${lowest(sql`>= ${storable(first)}`)})
      union all select next.* from found, lateral (${lowest(sql`> found.value`)}) next
    ) select value from found where value <> '' limit ${limit}`.execute(db);
  return rows.map(({ value }) => value);
}
