import { sql, type Kysely } from 'kysely';

const STATEMENTS = [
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

  `with family as (
    select r.id, r.evidence_hash, coalesce(i.merged_into, i.id) as head
    from interactions i join revisions r on r.interaction_id = i.id
    where exists (select from detector_versions where kind is null)
      and (i.revision > 1 or i.merged_into is not null or i.id in (select merged_into from interactions where merged_into is not null))
  ), newest as (
    select distinct on (x.version_id, head, evidence_hash) x.*, head, evidence_hash
    from family join results x on x.revision_id = family.id
    join detector_versions v on v.id = x.version_id and v.kind is null
    order by x.version_id, head, evidence_hash, family.id desc
  )
  insert into results (version_id, revision_id, verdict, score, claims, unsupported_claims, undecided_claims, detail, copied)
  select version_id, family.id, verdict, score, claims, unsupported_claims, undecided_claims, detail, true
  from newest join family using (head, evidence_hash) where family.id <> newest.revision_id
  on conflict do nothing`,
  `delete from frame_summaries`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
