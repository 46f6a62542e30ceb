import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { changeRule, checkAlerts } from '../../../../server/features/alerts/index.js';
import {
  cancelRun,
  coverageOf,
  makeLive,
  requestRun,
  selectRemoteState,
} from '../../../../server/features/detection/index.js';
import { dump } from '../../../../server/features/backup/queries/dump.js';
import { openRevisions } from '../../../../server/features/workshop/run-version.js';
import { findProject } from '../../../../server/platform/projects.js';
import { startWorker } from '../../../../server/wiring/worker.js';
import { atEnd, scratchFolder } from '../../../support/cleanup.js';
import { launch, saydo } from '../../../support/cli.js';
import { emptyDatabase, open } from '../../../support/database.js';
import { addJudge, addLabelled, judgeFile, refunds, resultOn, useModel } from '../../../support/judges.js';
import { countOf, eventually, rowsOf } from '../../../support/live.js';
import { addRecords } from '../../../support/records.js';
import { useWorkbench } from '../../../support/workbench.js';

describe('with two workers', () => {
  const bench = useWorkbench();
  beforeAll(async () => {
    for (const worker of [await startWorker(bench.db), await startWorker(bench.db)])
      atEnd(() => worker.stop());
  });
  const idle = (left = 0) =>
    eventually(async () => {
      expect(await countOf(bench.db, 'batches')).toBe(0);
      expect(await countOf(bench.db, 'remote_queue')).toBe(left);
    });

  test('a live judge takes nothing old, stops at its cap, and goes on the next day with what is new then', async () => {
    const [scope, model] = [await bench.project(), await useModel()];
    const version = await addJudge(scope, { live: { daily_cap: 25 } });
    await addRecords(scope, refunds('failed', 5, {}, 'old'));
    await makeLive(scope, version);
    await changeRule(scope, 'judge', { enabled: true, window_size: 20 });
    await addRecords(scope, [...refunds('failed', 5, { release: 'v2' }, 'old'), ...refunds('failed', 40)]);
    await checkAlerts(scope);
    await idle();
    expect(model.calls).toHaveLength(25);
    expect(model.calls.filter(({ user }) => user.includes('old-'))).toEqual([]);
    expect(await coverageOf(scope, version)).toMatchObject({ judged: 25, total: 45 });
    await checkAlerts(scope);
    expect(await rowsOf(scope.db, `select flagged from alert_windows where detector = 'judge'`)).toEqual([
      { flagged: 20 },
    ]);

    await rowsOf(scope.db, 'update remote_states set day = day - 1');
    await addRecords(scope, refunds('completed', 2));
    await idle();
    expect([model.calls.length, (await selectRemoteState(scope.db, version)).liveCallsToday]).toEqual([
      27, 2,
    ]);
  });

  test('a live judge takes its share, and reports a fault', async () => {
    const [scope, model] = [await bench.project(), await useModel()];
    const version = await addJudge(scope, { live: { share: 0.25 } });
    await makeLive(scope, version);
    await addRecords(scope, refunds('completed', 120));
    await idle();
    expect(model.calls.length).toBeGreaterThan(15);
    expect(model.calls.length).toBeLessThan(45);
    const paid = model.calls.length;
    model.reply = () => ({ status: 401 });
    await addRecords(scope, refunds('failed', 30));
    await eventually(async () =>
      expect((await selectRemoteState(scope.db, version)).problem).toContain('refused the key'),
    );
    await idle();
    // One worker empties the queue while the other may still have a call under way.
    await eventually(async () =>
      expect((await selectRemoteState(scope.db, version)).liveCallsToday).toBe(paid),
    );
  });

  test('a live judge waits as long as the service asks, and past its cap stores no free results either', async () => {
    const [scope, model] = [
      await bench.project(),
      await useModel(() => ({ status: 429, headers: { 'retry-after': '600' } })),
    ];
    const only_if = { detector: 'completion', verdicts: ['unsupported'] };
    const version = await addJudge(scope, { only_if, live: { daily_cap: 1 } });
    await makeLive(scope, version);
    await addRecords(scope, refunds('failed', 1));
    await eventually(async () =>
      expect(await countOf(scope.db, `remote_states where paused_until > now() + interval '9 minutes'`)).toBe(
        1,
      ),
    );
    await addRecords(scope, refunds('failed', 1, {}, 'later'));
    await idle(1);
    model.reply = () => undefined;
    await rowsOf(scope.db, 'update remote_states set paused_until = now()');
    await idle();
    await addRecords(scope, refunds('completed', 3));
    await idle();
    expect([model.calls.length, (await coverageOf(scope, version)).judged]).toEqual([2, 1]);
    expect((await selectRemoteState(scope.db, version)).problem).toBe('The daily cap of 1 call was reached.');
  });

  test('a conversation that goes on is not paid for at every turn', async () => {
    const [scope, model] = [await bench.project(), await useModel()];
    const version = await addJudge(scope);
    await makeLive(scope, version);
    const [record] = refunds('failed', 1);
    for (const text of ['Thanks.', 'One more thing.', 'Goodbye.']) {
      record.events.push({ type: 'message', role: 'user', text, at: new Date().toISOString() });
      await addRecords(scope, [record]);
    }
    await eventually(async () =>
      expect(await countOf(scope.db, 'remote_queue where due_at > now()')).toBe(1),
    );
    await rowsOf(scope.db, `update interactions set active_at = active_at - interval '6 minutes'`);
    await rowsOf(scope.db, 'update remote_queue set due_at = now()');
    await idle();
    expect(await resultOn(scope, version, record.id)).toMatchObject({ verdict: 'unsupported' });
    expect(model.calls.filter(({ user }) => user.includes('One more thing.'))).toHaveLength(1);
  });

  test('Cancel ends a run, and keeps the answers that were on their way', async () => {
    let release;
    const held = new Promise((resolve) => (release = resolve));
    const [scope, model] = [await bench.project(), await useModel(() => held)];
    await addRecords(scope, refunds('failed', 30));
    const version = await addJudge(scope, { concurrency: 2 });
    await requestRun(scope, version, await openRevisions(scope, version));
    await eventually(() => expect(model.calls).toHaveLength(4));
    expect(await coverageOf(scope, version)).toMatchObject({ running: 'on request', requested: 30 });
    await cancelRun(scope, version);
    release();
    await eventually(async () => expect((await coverageOf(scope, version)).judged).toBe(4));
    expect(model.calls).toHaveLength(4);
  });
});

test('a backup holds no run, so a restored copy does not resume it', async () => {
  const scope = await findProject(await open(await emptyDatabase()), 'default');
  await addRecords(scope, refunds('failed', 2));
  const version = await addJudge(scope);
  await requestRun(scope, version, await openRevisions(scope, version));
  expect(await dump(scope.db, () => Promise.resolve())).toMatchObject({ revisions: 2, remote_queue: 0 });
});

test('on the command line, a crash repeats only the calls in flight, and checks wait for a whole run', async () => {
  const model = await useModel((_, n) => (n === 5 || n === 6 ? new Promise(() => {}) : undefined));
  const [settings, rule] = [await emptyDatabase(), join(scratchFolder(), 'judge.yaml')];
  const env = { DATABASE_URL: settings.url ?? '', SAYDO_DATA: settings.dataFolder };
  const db = await open(settings);
  await addLabelled(await findProject(db, 'default'), { failed: 10 });
  writeFileSync(rule, judgeFile({ concurrency: 2 }));
  expect((await saydo(['detectors', 'add', rule], env)).stdout).toContain('It is not live');
  expect(await saydo(['check', rule, '--detector', rule], env)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('calls a service'),
  });

  const { child, ended } = launch(['run', 'judge'], env, '.');
  await eventually(() => expect(model.calls).toHaveLength(6));
  child.kill('SIGKILL');
  await ended;
  const gate = ['evaluate', 'judge', '--require', 'recall>0.1'];
  expect(await saydo(gate, env)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('6 labelled interactions are not run'),
  });
  expect((await saydo(['rates', 'judge'], env)).stdout).toContain('These rates cover 40');

  await rowsOf(db, 'update replies set expires_at = now() where reply is null');
  model.reply = () => ({ status: 403 });
  expect(await saydo(['run', 'judge', '--max-calls', '1'], env)).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('refused the key'),
  });
  model.reply = () => undefined;
  const run = await saydo(['run', 'judge', '--labelled', '--json'], env);
  expect(run).toMatchObject({ code: 0, json: { unsupported: 10, left: 0, usage: { calls: 6 } } });
  expect((await saydo(gate, env)).code).toBe(0);
});
