// Revisions of one interaction, or of merged ones, are twins if they have the same evidence. What is known about one
// holds for all. Few revisions have a twin, so a table of them is far quicker to ask than the revisions are.
import { sql } from 'kysely';
import type { Db } from '../../../platform/database/database.js';
import { familyIds } from './aliases.js';

/** Records the twins among the revisions of these interactions. Call it when they get a revision or an alias. */
export async function updateTwins(db: Db, interactionIds: number[]): Promise<void> {
  if (!interactionIds.length) return;
  await sql`
    insert into twins (revision_id, first_id)
    select id, first_id from (
      select r.id, min(r.id) over same as first_id, count(*) over same as size
      from interactions i join revisions r on r.interaction_id = i.id
      where i.id = any(array${familyIds(interactionIds)})
      window same as (partition by coalesce(i.merged_into, i.id), r.evidence_hash)
    ) grouped where size > 1
    on conflict (revision_id) do update set first_id = excluded.first_id where twins.first_id <> excluded.first_id`.execute(
    db,
  );
}

/** An array of the ids of the revision in that column and of its twins. */
export function sameEvidence(column: string) {
  return sql<number[]>`coalesce(nullif(array(select revision_id from twins twin
    where first_id = (select first_id from twins twin_of where twin_of.revision_id = ${sql.ref(column)})), '{}'),
    array[${sql.ref(column)}])`;
}

/** The id of the newest of those revisions. It identifies the evidence, and orders it. */
export function newestWithEvidence(column: string) {
  return sql<number>`(select max(id) from unnest(${sameEvidence(column)}) twin (id))`;
}
