import { sql, type Kysely } from 'kysely';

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
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
