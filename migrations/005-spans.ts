import { sql, type Kysely } from 'kysely';

const STATEMENTS = [
  // conversation is the best session id seen so far, else the trace id; rank says how good it is, 0 being best.
  // built_into is the interaction that holds the trace now, and lacks is what that one's telemetry lacks.
  // arrivals lets a rebuild see that more has come.
  `create table traces (
    project_id integer not null references projects,
    trace_id text collate "C" not null,
    conversation text collate "C" not null,
    rank smallint not null,
    built_into text collate "C",
    lacks text[] not null default '{}',
    has_root boolean not null,
    lost_spans boolean not null,
    erased boolean not null default false,
    arrivals integer not null default 1,
    received_at timestamptz not null default now(),
    pending_since timestamptz default now(),
    primary key (project_id, trace_id)
  )`,
  `create index on traces (project_id, conversation)`,
  `create index on traces (project_id, received_at)`,
  `create index on traces (project_id, pending_since) where pending_since is not null`,

  // A span, or the log records that one request held for a span, as JSON text. The hash is part of the key, so
  // that of two different spans under one id, the one that counts does not depend on which came first.
  // Rows are only written with their trace's; a foreign key would cost a lookup for each.
  `create table spans (
    project_id integer not null,
    trace_id text collate "C" not null,
    hash text collate "C" not null,
    document text not null,
    primary key (project_id, trace_id, hash)
  )`,
  `do $$ begin
    alter table spans alter document set compression lz4;
  exception when feature_not_supported then null;
  end $$`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
