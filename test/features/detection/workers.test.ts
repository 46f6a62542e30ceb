import { setTimeout as pause } from 'node:timers/promises';
import { sql } from 'kysely';
import pg from 'pg';
import { expect, test, vi } from 'vitest';
import { cancelRun, startRun } from '../../../server/features/detection/background-runs.js';
import { coverageOf, verdictCounts } from '../../../server/features/detection/coverage.js';
import { insertRun } from '../../../server/features/detection/queries/batches.js';
import { findVersion, listVersions } from '../../../server/features/detection/versions.js';
import { atomically, chunks } from '../../../server/platform/database/scope.js';
import { log } from '../../../server/platform/log.js';
import { findProject } from '../../../server/platform/projects.js';
import { SCHEDULED_JOBS } from '../../../server/wiring/scheduled-jobs.js';
import { startWorker } from '../../../server/wiring/worker.js';
import { atEnd } from '../../support/cleanup.js';
import { saydo, worker } from '../../support/cli.js';
import { emptyDatabase, open } from '../../support/database.js';
import { countOf, eventually, rowsOf, variant } from '../../support/live.js';
import { SERVER_URL } from '../../support/needs.js';
import { addRecords, range, refund } from '../../support/records.js';
import { useWorkbench } from '../../support/workbench.js';

const bench = useWorkbench();
const refunds = (n) => range(n).map((index) => refund(`t-${index}`, index % 4 ? 'completed' : 'pending'));

async function lacking(scope) {
  const names = [];
  for (const version of (await listVersions(scope)).filter(({ live }) => live)) {
    const { judged, total } = await coverageOf(scope, version);
    if (judged < total) names.push(version.name);
  }
  return names;
}

test('a worker runs every live version on new revisions, also those stored while its queue was gone', async () => {
  const complaints = vi.spyOn(log, 'error');
  const scope = await bench.project();
  for (const record of refunds(3)) await addRecords(scope, [record]);
  expect(await lacking(scope)).toContain('loop');
  let running = await startWorker(bench.db);
  await eventually(async () => expect(await lacking(scope)).toEqual([]));
  await running.stop();
  expect(await countOf(bench.db, `saydo_jobs.job where name = 'batches'`)).toBe(1);

  await addRecords(scope, [refund('t-0', 'failed')]);
  await rowsOf(bench.db, 'drop schema saydo_jobs cascade');
  running = await startWorker(bench.db);
  await eventually(async () => expect(await lacking(scope)).toEqual([]));
  await running.stop();
  expect(await countOf(bench.db, 'batches')).toBe(0);
  expect(complaints).not.toHaveBeenCalled();
});

test('a run shows its progress, keeps its results when cancelled, and goes on from them', async () => {
  const scope = await bench.project();
  await addRecords(scope, refunds(450));
  const version = await variant(scope, 'second');
  await startRun(scope, version, { budgetMs: 0 });
  // A spent budget ends the run within its first batch. How far a helper got depends on the machine.
  const { judged, ...coverage } = await coverageOf(scope, version);
  expect(coverage).toMatchObject({ total: 450, running: 'on request' });
  expect(judged).toBeGreaterThan(0);
  expect(judged).toBeLessThanOrEqual(200);
  await cancelRun(scope, version);
  expect(await coverageOf(scope, version)).toMatchObject({ judged, running: undefined });

  const progress = [];
  await startRun(scope, version, { onProgress: (...step) => progress.push(step) });
  // Batches run side by side, so any of them may finish first.
  const left = 450 - judged;
  const added = progress.map(([done], index) => done - (progress[index - 1]?.[0] ?? 0));
  const batches = Array.from(chunks(range(left), 200), ({ length }) => length);
  expect(added.toSorted((a, b) => b - a)).toEqual(batches);
  expect(progress.at(-1)).toEqual([left, left]);
  expect(await verdictCounts(scope, version)).toMatchObject({ unsupported: 113, supported: 337 });
});

test('stopping a worker cuts a long job short, rolls its transaction back and logs no fault', async () => {
  const complaints = vi.spyOn(log, 'error').mockClear();
  const db = await open(await emptyDatabase());
  let started = false;
  const endless = (scope) =>
    atomically(scope, async (inner) => {
      await inner.db.insertInto('reviewers').values({ name: 'half done' }).execute();
      for (started = true; ;) await sql`select pg_sleep(0.01)`.execute(inner.db).then(() => pause(10));
    });
  SCHEDULED_JOBS.unshift({ everyMs: 600_000, run: endless });
  const running = await startWorker(db).finally(() => SCHEDULED_JOBS.shift());
  await expect.poll(() => started, { timeout: 30_000 }).toBe(true);
  await running.stop();
  expect(await db.selectFrom('reviewers').select('name').execute()).toEqual([]);
  expect(complaints).not.toHaveBeenCalled();
});

test('`worker` refuses the embedded database', async () => {
  const { code, stderr } = await saydo(['worker'], (await emptyDatabase('embedded')).env);
  expect([code, stderr]).toEqual([2, expect.stringContaining('DATABASE_URL')]);
});

test.runIf(SERVER_URL)(
  'killing one of two workers in the middle of a run leaves exactly one result per interaction',
  async () => {
    const settings = await emptyDatabase('server');
    const scope = await findProject(await open(settings), 'default');
    const { db } = scope;
    await addRecords(scope, refunds(1000));
    await rowsOf(db, 'delete from batches');
    const version = await variant(scope, 'second');
    const [victim, survivor] = await Promise.all([worker(settings.env), worker(settings.env)]);

    // A lock holds both workers at the point where their results are stored and their batch is not yet done.
    const blocker = new pg.Client(settings.url);
    await blocker.connect();
    atEnd(() => blocker.end());
    await blocker.query(`create function hold() returns trigger language plpgsql as $$ begin
      if old.job is not null then perform pg_advisory_xact_lock_shared(99); end if; return old; end $$;
      create trigger hold before delete on batches for each row execute function hold();
      select pg_advisory_lock(99)`);
    await insertRun(db, scope.project.id, version.id);
    const held = `pg_stat_activity where datname = current_database() and wait_event = 'advisory'`;
    await eventually(async () => expect(await countOf(db, held)).toBe(2));
    expect(await coverageOf(scope, version)).toMatchObject({ judged: 400, running: 'on request' });

    victim.child.kill('SIGKILL');
    await victim.ended;
    // The server would finish the dead worker's statement. This fails the survivor's too, which it must retry.
    await rowsOf(db, `select pg_terminate_backend(pid, 5000) from ${held}`);
    await blocker.query('select pg_advisory_unlock(99)');
    await eventually(async () => expect(await countOf(db, 'batches')).toBe(1));
    // Spares the wait until the dead worker's job expires.
    await rowsOf(
      db,
      `update saydo_jobs.job set started_on = now() - interval '1 minute' where state = 'active'`,
    );
    await eventually(async () => expect(await countOf(db, 'batches')).toBe(0));

    const [counted] = await rowsOf(
      db,
      `select count(*) as results, count(distinct interaction_id) as interactions
       from results join revisions on id = revision_id where version_id = ${version.id}`,
    );
    expect(counted).toEqual({ results: 1000, interactions: 1000 });
    expect(await verdictCounts(scope, version)).toEqual(
      await verdictCounts(scope, await findVersion(scope, 'completion@1')),
    );
    survivor.child.kill('SIGTERM');
    expect((await survivor.ended).code).toBe(0);
  },
);
