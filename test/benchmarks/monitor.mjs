// Times the monitor's workflows on 30 days of traffic, in a database of its own on the server in DATABASE_URL.
// Usage, after a build: node test/benchmarks/monitor.mjs [INTERACTIONS] [DETECTORS]
// The demo's rows are copied in SQL, its flagged ones less often, with each document cut to 500 characters.
import { sql } from 'kysely';
import pg from 'pg';
import { findingGroupSchema, inboxFilterSchema } from '../../dist/server/model/inbox.js';
import { watchSchema } from '../../dist/server/model/monitor.js';
import { loadDemo } from '../../dist/server/workflows/demo.js';
import { readFindings, readInbox } from '../../dist/server/workflows/monitor/inbox.js';
import { listGaps } from '../../dist/server/workflows/monitor/instrumentation.js';
import { summariseDays } from '../../dist/server/workflows/monitor/summaries.js';
import { liveVersions } from '../../dist/server/workflows/monitor/versions.js';
import { watch } from '../../dist/server/workflows/monitor/watch.js';
import { runDetector } from '../../dist/server/workflows/run.js';
import { openWorkbench } from '../../dist/server/workflows/workbench.js';

const [size = 1_000_000, detectors = 3] = process.argv.slice(2).map(Number);
const NAME = `saydo_benchmark_${process.pid}`;
const FIRST = 1_000_000;

async function fill(scope) {
  for (const version of await liveVersions(scope)) await runDetector(scope, version);
  const ids = (await liveVersions(scope)).slice(0, detectors).map(({ id }) => id);
  const statements = [
    // Skips the foreign keys, and needs a superuser.
    `set local session_replication_role = replica`,
    `create temp table patterns on commit drop as
      select row_number() over (order by random()) - 1 as place, revision_id as source
      from results, generate_series(1, case when verdict in ('supported', 'no_claim') then 8 else 1 end)
      where version_id = ${ids[0]}`,
    `create temp table copies on commit drop as
      select ${FIRST} + n as id, n::float / ${size} as share, sources[1 + n % cardinality(sources)] as source
      from generate_series(0, ${size - 1}) n, (select array_agg(source order by place) as sources from patterns) p`,
    `insert into interactions (id, project_id, external_id, revision, occurred_at)
      select id, ${scope.project.id}, id, 1, timestamptz '2026-11-14Z' + share * interval '720 hours' from copies`,
    `insert into revisions (id, interaction_id, number, content_hash, evidence_hash, document, tenant, release,
        tools, complete, summary, search_text)
      select c.id, c.id, 1, '', evidence_hash, json_build_object('events', '[]'::json, 'id', left(document, 500)),
        'tenant ' || c.id % 200, 'release ' || floor(share * 8), tools, complete, '', ''
      from copies c join revisions r on r.id = source order by c.id`,
    `insert into results select version_id, c.id, verdict, score, claims, unsupported_claims, undecided_claims,
        detail, claim_tools, claim_verdicts
      from copies c join results on revision_id = source where version_id in (${ids.join()}) order by c.id`,
    `insert into findings select version_id, c.id, position, reason, cause, tool, amount
      from copies c join findings on revision_id = source where version_id in (${ids.join()})`,
    `insert into changed_days (project_id, day)
      select distinct project_id, date_trunc('day', occurred_at, 'UTC') from interactions`,
  ];
  await scope.db.transaction().execute(async (db) => {
    for (const statement of statements) await sql.raw(statement).execute(db);
  });
  await sql`vacuum analyze`.execute(scope.db);
}

async function time(name, work, repeats = 3) {
  const seconds = [];
  for (let n = 0; n < repeats; n++) {
    const start = performance.now();
    await work();
    seconds.push((performance.now() - start) / 1000);
  }
  console.log(`${name}: ${seconds.sort((a, b) => a - b)[repeats >> 1].toFixed(2)} s`);
}

const server = new pg.Client(process.env.DATABASE_URL);
await server.connect();
await server.query(`create database ${NAME}`);
const url = Object.assign(new URL(process.env.DATABASE_URL), { pathname: `/${NAME}` }).href;
try {
  const scope = await loadDemo(await openWorkbench({ url }, () => {}));
  const { db, project } = scope;
  const rates = (period) => () => watch(scope, watchSchema.parse({ period }));
  async function summariseAll() {
    while ((await sql`select 1 from changed_days limit 1`.execute(db)).rows.length)
      await summariseDays(scope);
  }
  await time('filling', () => fill(scope), 1);
  await time('rates of 30 days, with no day summarised', rates('month'), 1);
  await time('summarising every day', summariseAll, 1);
  await time('rates of 30 days', rates('month'));
  await time(
    'the same with the corrected rate',
    () => watch(scope, watchSchema.parse({ corrected: 'yes' })),
    1,
  );
  await sql`insert into changed_days (project_id, day) values (${project.id}, '2026-12-13Z')`.execute(db);
  await time('rates of 30 days, the last one changed', rates('month'));
  await time('rates of 24 hours, changed', rates('day'));
  const inbox = () => readInbox(scope, inboxFilterSchema.parse({}));
  const {
    totals,
    groups: [{ version, reason, tool, release }],
  } = await inbox();
  await time(`inbox of ${totals.findings} findings`, inbox);
  const group = findingGroupSchema.parse({
    detector: version.name,
    reason,
    tool: tool ?? undefined,
    release,
  });
  await time('its first group', () => readFindings(scope, group));
  await time('instrumentation', () => listGaps(scope));
  await db.destroy();
} finally {
  await server.query(`drop database ${NAME} with (force)`);
  await server.end();
}
