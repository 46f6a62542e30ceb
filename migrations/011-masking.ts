import { sql, type Kysely } from 'kysely';

const NOT_REWRITING = `current_setting('saydo.rewriting', true) is distinct from 'on'`;

const STATEMENTS = [
  `alter table privacy alter key set default replace(gen_random_uuid()::text || gen_random_uuid()::text, '-', '')`,

  // Secrets are masked unless the owner turned that off, or chose to mask personal data without them.
  `update privacy p set settings = settings || '{"secrets": true}'
    where settings -> 'personal' <> 'true' and not exists (select from audit
      where project_id = p.project_id and action = 'set privacy to' and subject like 'mask secrets%')`,
  `insert into privacy (project_id, settings)
    select id, '{"secrets": true, "personal": false, "fields": [], "patterns": [], "expire_days": null}' from projects
    on conflict do nothing`,

  // other_hashes are the content and evidence hashes of the revision's other forms: as it arrived, and as it was
  // masked later. portable_hash leaves out the tokens of secrets, so it is the same in every project.
  `alter table revisions add other_hashes text[] not null default '{}', add portable_hash text`,

  // unmasked says that something was stored under settings that masked less. While that is being masked,
  // masking_after is the last interaction that is done.
  `alter table privacy add unmasked boolean not null default false, add masking_after bigint`,
  `update privacy p set unmasked = exists (select from imports where project_id = p.project_id)`,

  // The tokens of the listed fields' values, and those that a waiting receipt's values would get.
  `create table masked_ids (
    project_id integer not null references projects,
    token text not null,
    primary key (project_id, token)
  )`,
  `alter table receipts add id_tokens text[]`,
  `create index on receipts using gin (id_tokens) where id_tokens is not null`,

  // An interaction that has gone on since it expired keeps that time here. Its earlier revisions are empty.
  `alter table interactions add expired_at timestamptz`,
  `create index on interactions (project_id) where expired_at is not null`,
  // An expired trace takes new spans. Its old ones are empty and keep their hashes, so that they stay away.
  `alter table traces add expired boolean not null default false`,

  // Masking may rewrite the columns that erasure empties, and these.
  ...Object.entries({
    revisions: 'document,summary,search_text,tenant,release,other_hashes,portable_hash',
    detector_versions: 'description',
  }).flatMap(([table, columns]) => [
    `drop trigger append_only on ${table}`,
    `do $$ begin execute format(
      'create trigger append_only before update of %s or delete or truncate on ${table}
        for each statement execute function refuse_change()',
      (select string_agg(quote_ident(attname), ', ') from pg_attribute
        where attrelid = '${table}'::regclass and attnum > 0 and not attisdropped and attname <> all ('{${columns}}')));
    end $$`,
  ]),
  `create trigger only_rewriting before update on detector_versions
    for each statement when (${NOT_REWRITING}) execute function refuse_change()`,
  ...Object.entries({ revisions: 'id', results: 'revision_id', labels: 'revision_id' }).flatMap(
    ([table, key]) => [
      `drop trigger only_erasure on ${table}`,
      `create trigger only_erasure before update on ${table}
      for each row when (${NOT_REWRITING}) execute function allow_only_erasure('${key}')`,
    ],
  ),
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
