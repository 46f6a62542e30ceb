import { sql, type Kysely } from 'kysely';

const STATEMENTS = [
  // A row without a reply is a claim on a call that is under way. revision_ids are what the request held.
  `create table replies (
    project_id integer not null references projects,
    hash text not null,
    revision_ids bigint[] not null,
    reply text,
    expires_at timestamptz,
    primary key (project_id, hash)
  )`,
  `create index on replies using gin (revision_ids)`,

  `create table remote_queue (
    version_id integer not null references detector_versions,
    revision_id bigint not null references revisions,
    live boolean not null,
    due_at timestamptz not null default now(),
    place double precision not null default random(),
    primary key (version_id, revision_id)
  )`,
  `create index on remote_queue (version_id, live desc, place)`,

  `create table remote_states (
    detector_id integer primary key references detectors,
    day date,
    live_calls integer not null default 0,
    paused_until timestamptz,
    problem text,
    problem_at timestamptz
  )`,

  `create table consultations (
    question_id integer not null references questions,
    hash text not null,
    primary key (question_id, hash)
  )`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
