import { sql, type Kysely } from 'kysely';

const STATEMENTS = [
  // Most results quote nothing, and so have nothing that an erasure would take out.
  `drop trigger keep_erased on results`,
  `create trigger keep_erased before insert on results
    for each row when (new.detail <> '{"findings":[],"claims":[]}') execute function keep_erased()`,
  // A revision gets the results of many detectors at once, and is looked up once for all of them.
  `create or replace function note_new_results() returns trigger language plpgsql
    set enable_seqscan = off set jit = off as $$
  begin
    insert into changed_days (project_id, day)
    select * from (
      select distinct project_id, date_trunc('day', occurred_at, 'UTC') as day
      from (select distinct revision_id from added) judged, lateral (select project_id, occurred_at from interactions
        where id = (select interaction_id from revisions where id = judged.revision_id) limit 1) i) d
    where not exists (select from changed_days
      where project_id = d.project_id and day = d.day for key share skip locked);
    return null;
  end $$`,

  // A frame is copied from revisions in one statement, and neither they nor draws are ever deleted. Checking each
  // member took most of a draw's time.
  `alter table draw_members drop constraint draw_members_draw_id_fkey, drop constraint draw_members_revision_id_fkey`,

  // Rises when an interaction gets another revision.
  `alter table totals add revised bigint not null default 0`,
  `create function count_revised() returns trigger language plpgsql set enable_seqscan = off set jit = off as $$
  begin
    update totals set revised = revised + 1 where project_id = any(array(
      select (select project_id from interactions where id = interaction_id) from added where number > 1));
    return null;
  end $$`,
  `create trigger count_revised after insert on revisions
    referencing new table as added for each statement execute function count_revised()`,

  // Deleting a window looks here.
  `create index on alert_changes (window_id)`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
