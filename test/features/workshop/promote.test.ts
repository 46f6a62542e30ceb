import { expect, test } from 'vitest';
import { coverageOf } from '../../../server/features/detection/coverage.js';
import { findVersion, listLiveChanges, makeLive } from '../../../server/features/detection/versions.js';
import { promote, rollBack } from '../../../server/features/workshop/promote.js';
import { variant } from '../../support/live.js';
import { addLabels, addRecords, addScores, range, refund } from '../../support/records.js';
import { useServer } from '../../support/server.js';
import { visitor } from '../../support/visitor.js';

const bench = useServer();

test('the history keeps each change, and a second roll back goes further back', async () => {
  const scope = { ...(await bench.project()), actor: 'ada' };
  await expect(rollBack(scope, 'completion')).rejects.toThrow('no earlier live version');
  await promote(scope, await variant(scope, 'second'));
  const third = await variant(scope, 'third');
  await promote(scope, third);
  await promote(scope, third);
  await rollBack(scope, 'completion');
  await rollBack(scope, 'completion');
  await expect(rollBack(scope, 'completion')).rejects.toThrow('no earlier live version');
  const changes = await listLiveChanges(scope, 'completion');
  expect(changes.map(({ previous, number, cause, actor }) => [previous, number, cause, actor])).toEqual([
    [null, 1, 'added', null],
    [1, 2, 'promoted', 'ada'],
    [2, 3, 'promoted', 'ada'],
    [3, 2, 'rolled back', 'ada'],
    [2, 1, 'rolled back', 'ada'],
  ]);
  expect((await findVersion(scope, 'completion@1')).live).toBe(true);
});

test('promotion shows the figures first, and records them', async () => {
  const scope = await bench.project();
  const [client, page] = [visitor(bench.url), `/projects/${scope.project.name}/detectors/completion`];
  await addRecords(
    scope,
    range(12).map((n) => refund(`t-${n}`, n < 4 ? 'pending' : 'completed')),
  );
  await variant(scope, 'second');
  expect((await client.get(`${page}@2/live`)).text).toContain('nobody knows how well');

  const labels = range(10).map((n) => ({
    interaction: `t-${n}`,
    label: n < 5 ? 'unsupported' : 'supported',
  }));
  await addLabels(scope, labels, { reviewer: 'ada' });
  expect((await client.get(`${page}@2/live`)).text).toMatch(/Recall.*completion@1.*Live.*completion@2.*80/s);
  expect((await findVersion(scope, 'completion@2')).live).toBe(false);

  expect((await client.post(`${page}@2/live`)).location).toBe(page);
  const { text } = await client.get(page);
  expect(text).toMatch(/Precision 100.* and recall 80.*, on 10 labels/);
  expect(text).toContain('Roll back to version 1');

  const reply = await client.post(`/api/v1${page}@1/live`);
  expect(JSON.parse(reply.text)).toEqual({ detector: 'completion@1', previous: 'completion@2' });
  expect((await listLiveChanges(scope, 'completion')).at(-1).cause).toBe('rolled back');
});

test('a version that goes live runs on earlier interactions, until that is cancelled', async () => {
  const scope = await bench.project();
  const [client, page] = [visitor(bench.url), `/projects/${scope.project.name}/detectors/completion`];
  await addRecords(scope, [refund('t-1'), refund('t-2')]);
  const version = await variant(scope, 'second');
  await makeLive(scope, version);
  expect((await client.get(page)).text).toMatch(/0 of 2 interactions. Running in the background.*Cancel/s);
  await client.post(`${page}@2/cancel`);
  expect((await coverageOf(scope, version)).running).toBeUndefined();
  await client.post(`${page}@2/run`);
  expect((await coverageOf(scope, version)).judged).toBe(2);
});

test('an outside detector cannot be live', async () => {
  const scope = await bench.project();
  await addRecords(scope, [refund('t-1')]);
  const judge = await addScores(scope, 'judge', [{ interaction: 't-1', score: 1 }]);
  await expect(promote(scope, judge)).rejects.toThrow('cannot be live');
});
