import { sql } from 'kysely';

/**
 * An array of the ids of the revision in that column, and of the others with the same evidence: in its
 * interaction, or in one that was merged with it. What is known about one of them holds for all.
 */
export function sameEvidence(column: string) {
  return sql<number[]>`array(
    select twin.id from revisions twin_of,
    lateral (select coalesce(merged_into, id) as id from interactions where id = twin_of.interaction_id offset 0) twin_head,
    lateral (select id, evidence_hash from revisions
      where interaction_id = any(twin_head.id || array(select id from interactions where merged_into = twin_head.id))
      offset 0) twin
    where twin_of.id = ${sql.ref(column)} and twin.evidence_hash = twin_of.evidence_hash)`;
}

/** The id of the newest of those revisions. It identifies the evidence, and orders it. */
export function newestWithEvidence(column: string) {
  return sql<number>`(select max(id) from unnest(${sameEvidence(column)}) twins (id))`;
}
