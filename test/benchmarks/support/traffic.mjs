// A large project, made in SQL because importing and judging a million records would take most of an hour.
import { checkAlerts } from '../../../dist/server/features/alerts/check.js';
import { loadDemo } from '../../../dist/server/features/projects/demo.js';
import { summariseDays } from '../../../dist/server/features/detection/day-summaries.js';
import { liveVersions } from '../../../dist/server/features/detection/live-versions.js';
import { runDetector } from '../../../dist/server/features/detection/run.js';
import { openWorkbench } from '../../../dist/server/features/projects/workbench.js';
import { seconds } from './figures.mjs';
import { connected, emptyDatabase, saydo } from './saydo.mjs';

export const LABELLED = 10_000;
const DETECTORS = 3;
const FIRST_ID = 10_000_000;

/** Copies the demo's rows into the default project: its flagged ones less often, and each record cut to its opening. */
function copies(size, versionIds) {
  return `
    -- Skips the foreign keys and triggers, and needs a superuser.
    set session_replication_role = replica;
    select setseed(0);
    create temp table twins as select demo.id as source, own.id
      from detector_versions demo join detectors d on d.id = demo.detector_id
      join detectors twin on twin.name = d.name and twin.project_id = 1
      join detector_versions own on own.detector_id = twin.id
      where demo.id in (${versionIds.join()});
    create temp table patterns as
      select row_number() over (order by random()) - 1 as place, r.*,
        json_build_object('id', 'copy', 'events', json_build_array(
          json_build_object('type', 'message', 'role', 'user', 'text', summary)))::text as opening
      from revisions r join results x on x.revision_id = r.id and x.version_id = ${versionIds[0]},
        generate_series(1, case when verdict in ('supported', 'no_claim') then 8 else 1 end);
    create index on patterns (place);
    create temp view copies as
      select ${FIRST_ID} + n as copy, timestamptz '2026-11-14Z' + n * interval '720 hours' / ${size} as at,
        'tenant ' || n % 200 as own_tenant, 'release ' || n * 8 / ${size} as own_release, p.*
      from generate_series(0, ${size - 1}) n, lateral (
        select * from patterns where place = n % (select count(*) from patterns) offset 0) p;
    insert into interactions (id, project_id, external_id, revision, occurred_at, tenant, release, tools)
      select copy, 1, 'i' || copy, 1, at, own_tenant, own_release, tools from copies;
    insert into revisions (id, interaction_id, number, content_hash, evidence_hash, document, tenant, release, tools,
        complete, summary, search_text)
      select copy, copy, 1, content_hash, evidence_hash, opening, own_tenant, own_release, tools, complete, summary,
        lower(summary) || ' i' || copy
      from copies;
    insert into results select twins.id, copy, verdict, score, claims, unsupported_claims, undecided_claims, detail,
        claim_tools, claim_verdicts
      from copies, lateral (select * from results where revision_id = copies.id offset 0) x join twins on source = version_id;
    insert into findings select twins.id, copy, position, reason, cause, tool, amount
      from copies join findings on revision_id = copies.id join twins on source = version_id;
    insert into tools select distinct 1, unnest(tools) from patterns;
    insert into totals values (1, ${size});
    insert into changed_days (project_id, day)
      select distinct 1, date_trunc('day', occurred_at, 'UTC') from interactions where project_id = 1;
    delete from batches`;
}

/** Two reviewers label the queue's items, and others from all over the project. They mostly agree with the detector. */
function labels(size) {
  return `
    insert into reviewers (name) values ('first'), ('second');
    insert into labels (question_id, guideline_number, interaction_id, revision_id, reviewer_id, source, label,
        missed_claims, routed_by, on_screen, verdict_shown, adjudicated, labelled_at)
      select q.question_id, 1, chosen.id, chosen.id, p.id, 'person',
        case when (verdict = 'unsupported') <> (chosen.id % 23 = 0) then 'unsupported' else 'supported' end,
        '{}', '{}', '{}', false, false, now()
      from queues q cross join reviewers p cross join lateral (
        select id from (
          select revision_id as id, 0 as rank from queue_items where queue_id = q.id
          union all select ${FIRST_ID} + n * ${size} / ${LABELLED}, 1 from generate_series(0::bigint, ${LABELLED - 1}) n
        ) both_kinds group by id order by min(rank), md5(id::text) limit ${LABELLED}) chosen
      join results x on x.revision_id = chosen.id and x.version_id = q.version_id
      where q.project_id = 1 and p.name in ('first', 'second')`;
}

/** The settings of a database with 30 days of traffic, a labelled sample called `sample`, and no background work left. */
export async function trafficOf(size) {
  const env = await emptyDatabase('server');
  const execute = (sql) => connected(env.DATABASE_URL, (client) => client.query(sql));
  const db = await openWorkbench({ url: env.DATABASE_URL }, () => {});
  try {
    const demo = await loadDemo(db);
    const live = (await liveVersions(demo)).slice(0, DETECTORS);
    for (const version of live) await runDetector(demo, version);
    await execute(
      copies(
        size,
        live.map(({ id }) => id),
      ),
    );
    await execute('vacuum analyze');
    const scan = await seconds(() =>
      execute(`select revision_id, verdict, score from results where version_id = (select v.id
        from detector_versions v join detectors d on d.id = detector_id where project_id = 1 and name = 'completion')`),
    );
    const draw = await saydo(
      env,
      'queues create sample --strategy stratified --size 1000 --reviewers 3'.split(' '),
    );
    await execute(labels(size));
    await execute('vacuum analyze labels, draw_members, queue_items');
    const scope = { db, project: { id: 1, name: 'default' } };
    while ((await execute('select from changed_days where project_id = 1 limit 1')).rowCount)
      await summariseDays(scope);
    return { env, scan, draw, alerts: await seconds(() => checkAlerts(scope)) };
  } finally {
    await db.destroy();
  }
}
