import { sql, type Kysely } from 'kysely';

const STATEMENTS: string[] = [
  `alter table queues
    add against_id integer references detector_versions,
    add reviewers integer not null default 1,
    add overlap double precision not null default 0,
    add unhinted double precision not null default 0,
    add closed_at timestamptz`,

  // An item needs a label from each of so many people. Labels up to after_label are too old to count.
  // A known item is already adjudicated, and every reviewer gets it. not_for has seen the verdict.
  `alter table queue_items
    add needed integer not null default 1 check (needed > 0),
    add after_label bigint not null default 0,
    add not_for integer references reviewers,
    add hints boolean not null default true,
    add known boolean not null default false`,
  `create index on queue_items (revision_id)`,

  // These three are about a revision, not an item, because one revision can stand in several queues.
  `create table leases (
    queue_id integer not null references queues,
    reviewer_id integer not null references reviewers,
    question_id integer not null references questions,
    revision_id bigint not null references revisions,
    expires_at timestamptz not null,
    primary key (queue_id, reviewer_id)
  )`,
  `create index on leases (revision_id)`,
  `create table exclusions (
    question_id integer not null references questions,
    revision_id bigint not null references revisions,
    reviewer_id integer not null references reviewers,
    note text not null,
    excluded_at timestamptz not null default now(),
    primary key (question_id, revision_id)
  )`,
  `create table referrals (
    question_id integer not null references questions,
    revision_id bigint not null references revisions,
    reviewer_id integer not null references reviewers,
    queue_id integer not null references queues,
    note text not null,
    asked_at timestamptz not null default now(),
    answer_id bigint references labels,
    primary key (question_id, revision_id, reviewer_id)
  )`,

  `alter table labels
    add other_problem boolean not null default false,
    add failure_kind text check (failure_kind in ('targeting', 'integration', 'coverage', 'evidence'))`,
  `alter table guidelines add asks_kind boolean not null default false`,
  `alter table questions add anonymous boolean not null default false`,

  // A practice item that was passed over has no answer.
  `create table practice (
    reviewer_id integer not null references reviewers,
    number integer not null,
    answer text,
    primary key (reviewer_id, number)
  )`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
