import { sql, type Kysely } from 'kysely';

const STATEMENTS = [
  // Copies from the current revision, so that a filtered list is read in the order of an index.
  // A tool's name is cut to what an index entry can hold.
  `alter table interactions add tenant text, add release text, add tools text[] not null default '{}'`,
  `update interactions i
    set tenant = r.tenant, release = r.release, tools = array(select left(unnest(r.tools), 500))
    from revisions r where r.interaction_id = i.id and r.number = i.revision`,
  `create index on interactions (project_id, tenant, occurred_at, id)`,
  `create index on interactions (project_id, release, occurred_at, id)`,
  `create index on interactions using gin (tools)`,
  `create table tools (
    project_id integer not null references projects,
    name text not null,
    primary key (project_id, name)
  )`,
  `insert into tools select distinct project_id, unnest(tools) from interactions`,

  // Aliases count in neither. reframings rises when an interaction in a draw's frame is merged or erased.
  // Whoever changes interactions holds the project's lock on them, so nobody waits for this row.
  `create table totals (
    project_id integer primary key references projects,
    interactions bigint not null,
    erased bigint not null default 0,
    reframings bigint not null default 0
  )`,
  `insert into totals (project_id, interactions, erased)
    select project_id, count(*), count(erased_at) from interactions where merged_into is null group by 1`,
  `create function count_new_interactions() returns trigger language plpgsql as $$
  begin
    insert into totals (project_id, interactions) select project_id, count(*) from added group by 1
    on conflict (project_id) do update set interactions = totals.interactions + excluded.interactions;
    return null;
  end $$`,
  `create trigger count_new_interactions after insert on interactions
    referencing new table as added for each statement execute function count_new_interactions()`,
  `create function count_changed_interaction() returns trigger language plpgsql set enable_seqscan = off set jit = off as $$
  begin
    update totals set
      interactions = interactions + (new.merged_into is null)::int - (old.merged_into is null)::int,
      erased = erased + (new.merged_into is null and new.erased_at is not null)::int
        - (old.merged_into is null and old.erased_at is not null)::int,
      reframings = reframings + (exists (select from revisions r join draw_members m on m.revision_id = r.id
        where r.interaction_id = new.id))::int
    where project_id = new.project_id;
    -- A day's summary counts what is erased too.
    insert into changed_days (project_id, day)
    select new.project_id, date_trunc('day', new.occurred_at, 'UTC') where not exists (select from changed_days
      where project_id = new.project_id and day = date_trunc('day', new.occurred_at, 'UTC') for key share skip locked);
    return null;
  end $$`,
  `create trigger count_changed_interaction after update of merged_into, erased_at on interactions for each row
    when ((old.merged_into, old.erased_at) is distinct from (new.merged_into, new.erased_at))
    execute function count_changed_interaction()`,

  // A cache of the draws' frames, counted by stratum and result. It holds while stamp describes them.
  `create table frame_summaries (
    question_id integer not null references questions,
    versions integer[] not null,
    stamp text not null,
    summary json not null,
    primary key (question_id, versions)
  )`,

  // The summaries of days gain counts by verdict.
  `insert into changed_days (project_id, day) select distinct project_id, day from day_summaries`,
  `delete from day_summaries`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
