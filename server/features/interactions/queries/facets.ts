import { sql } from 'kysely';
import type { Db } from '../../../platform/database/database.js';
import type { Facets } from '../filter.js';

const MAX_VALUES = 300;

/** Jumps from one distinct value to the next in the column's index, so the number of interactions does not matter. */
async function selectValues(db: Db, projectId: number, name: 'release' | 'tenant'): Promise<string[]> {
  const column = sql.ref(name);
  const firstAfter = (previous: unknown) => sql`select ${column} from interactions
    where project_id = ${projectId} and ${column} > ${previous} and merged_into is null order by ${column} limit 1`;
  const { rows } = await sql<{ value: string }>`
    with recursive found (value) as (
      (${firstAfter('')}) union all select next.* from found, lateral (${firstAfter(sql`found.value`)}) next
    ) select value from found limit ${MAX_VALUES}`.execute(db);
  return rows.map(({ value }) => value);
}

export async function selectFacets(db: Db, projectId: number): Promise<Facets> {
  const tools = await db
    .selectFrom('tools')
    .select('name')
    .where('project_id', '=', projectId)
    .orderBy('name')
    .limit(MAX_VALUES)
    .execute();
  return {
    tool: tools.map(({ name }) => name),
    release: await selectValues(db, projectId, 'release'),
    tenant: await selectValues(db, projectId, 'tenant'),
  };
}
