// What outlives expiry was chosen by people, by labelling or queueing it, so it is no fair sample of its time.
import { sql } from 'kysely';

/** Whether the current revision `r` is as old as content that has expired. */
export function hasOutlived(projectId: number) {
  return sql<boolean>`r.created_at <= coalesce((select created_at from revisions where (interaction_id, number) = (
    select id, revision from interactions
    where project_id = ${projectId} and expired and erased_at is not null and merged_into is null
    order by id desc limit 1)), '-infinity')`;
}
