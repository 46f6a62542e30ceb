import { sql, type Kysely } from 'kysely';

/** A result's detail as jsonb, which refuses NUL and half a surrogate pair. */
const DETAIL = String.raw`regexp_replace(x.detail, '\\u(0000|d[89a-f][0-9a-f]{2})', '\\ufffd', 'g')::jsonb`;

const STATEMENTS = [
  // Until then, a span that the flag of the interaction lacks may still arrive.
  `alter table interactions add arriving_until timestamptz`,
  `create index on interactions (project_id, arriving_until) where arriving_until is not null`,
  // When the trace last got a span over HTTP, and not from a file.
  `alter table traces add posted_at timestamptz`,

  // reached is how far the detector's windows have come, in the conversations' own time.
  `alter table alert_rules add reached timestamptz`,
  `update alert_rules a set reached = (select max(last_at) from alert_windows
    where (project_id, detector) = (a.project_id, a.detector) and last_at <= closed_at)`,
  // The interactions that wait for a window, which have no window_id, and those that were counted lately.
  `create table alert_members (
    project_id integer not null references projects,
    detector text not null,
    interaction_id bigint not null references interactions,
    happened_at timestamptz not null,
    window_id bigint references alert_windows,
    primary key (interaction_id, project_id, detector)
  )`,
  `create index on alert_members (project_id, detector, happened_at, interaction_id) where window_id is null`,
  `create index on alert_members (window_id) where window_id is not null`,

  // Flags of one revision that quote the same words have the same claim_key. It is too short to give them away.
  `alter table findings add claim_key text`,
  `update findings g set claim_key = left(encode(sha256(convert_to(quoted.words, 'UTF8')), 'hex'), 4)
    from (
      select x.version_id, x.revision_id, place - 1 as position,
        (finding ->> 'event') || ' ' || nullif(finding ->> 'quote', '') as words
      from results x, jsonb_array_elements(${DETAIL} -> 'findings') with ordinality each (finding, place)
      where x.verdict = 'unsupported'
    ) quoted
    where (g.version_id, g.revision_id, g.position) = (quoted.version_id, quoted.revision_id, quoted.position)
      and g.cause is null`,

  // Finds the newest content that has expired.
  `create index on interactions (project_id, id) where expired`,

  // The summaries now count the interactions without a result, and earlier results of erased ones.
  `insert into changed_days (project_id, day) select distinct project_id, day from day_summaries`,
  `delete from day_summaries`,
  `delete from frame_summaries`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
