import { sql, type Kysely } from 'kysely';

const STATEMENTS = [
  // The revisions that share their evidence with another of the same interaction, or of one merged with it.
  // first_id is the oldest of them.
  `create table twins (
    revision_id bigint primary key references revisions,
    first_id bigint not null
  )`,
  `create index on twins (first_id)`,
  `insert into twins select id, first_id from (
    select r.id, min(r.id) over same as first_id, count(*) over same as size
    from interactions i join revisions r on r.interaction_id = i.id
    where i.revision > 1 or i.merged_into is not null
      or i.id in (select merged_into from interactions where merged_into is not null)
    window same as (partition by coalesce(i.merged_into, i.id), r.evidence_hash)
  ) grouped where size > 1`,

  // A copied result was given on another revision with the same evidence. It makes way for the revision's own.
  `alter table results add copied boolean not null default false`,
  `do $$ declare definition text := (select pg_get_triggerdef(oid) from pg_trigger
    where tgrelid = 'results'::regclass and tgname = 'append_only');
  begin
    drop trigger append_only on results;
    execute replace(definition, 'DELETE OR ', '');
  end $$`,
  `create trigger delete_only_copies before delete on results
    for each row when (not old.copied) execute function refuse_change()`,

  `with newest as (
    select distinct on (x.version_id, first_id) x.*, first_id
    from twins join results x using (revision_id)
    join detector_versions v on v.id = x.version_id and v.kind is null
    order by x.version_id, first_id, x.revision_id desc
  )
  insert into results (version_id, revision_id, verdict, score, claims, unsupported_claims, undecided_claims, detail, copied)
  select version_id, twins.revision_id, verdict, score, claims, unsupported_claims, undecided_claims, detail, true
  from newest join twins using (first_id) where twins.revision_id <> newest.revision_id
  on conflict do nothing`,
  `delete from frame_summaries`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
