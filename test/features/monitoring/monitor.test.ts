import { expect, test } from 'vitest';
import { addDetector, findVersion, makeLive } from '../../../server/features/detection/versions.js';
import { loadMonitor } from '../../../server/features/monitoring/monitor.js';
import { dayOf, monitorQuerySchema } from '../../../server/features/monitoring/periods.js';
import { createQueue } from '../../../server/features/review/new-queue.js';
import { lostResult, on } from '../../support/monitoring.js';
import { addLabels, addRecords, evaluationOf, range, refund } from '../../support/records.js';
import { useWorkbench } from '../../support/workbench.js';

const bench = useWorkbench();
const look = (scope, wanted = {}) => loadMonitor(scope, monitorQuerySchema.parse(wanted));

/** Forty refunds on a day, of which the first so many failed. */
const traffic = (day, failures, fields = {}) =>
  range(40).map((n) => refund(`${day}-${n}`, n < failures ? 'failed' : 'completed', on(day, fields)));

test('a release stands out when it is clearly worse in either rate, and not by chance', async () => {
  const scope = await bench.project();
  await addRecords(scope, [
    ...traffic('01', 2, { release: 'usual' }),
    ...traffic('02', 6, { release: 'unlucky' }),
    ...traffic('03', 24, { release: 'bad' }),
    ...range(20).map((n) => lostResult(`lost-${n}`, on('05', { release: 'blind' }))),
  ]);
  const { breakdowns, points } = await look(scope);
  expect(breakdowns.release.groups.map(({ group, worse }) => [group, ...worse])).toEqual([
    ['blind', 'undecided'],
    ['bad', 'unsupported'],
    ['unlucky'],
    ['usual'],
  ]);
  expect(points.slice(-3).map(({ start, claims, release }) => [dayOf(start), claims, release])).toEqual([
    ['2026-03-03', 40, 'bad'],
    ['2026-03-04', 0, null],
    ['2026-03-05', 20, 'blind'],
  ]);
});

test('the period ends with the newest interaction that is not in the future', async () => {
  const scope = await bench.project();
  expect(await look(scope)).toBeNull();
  const times = ['2020-01-01T00:00Z', '2020-06-10T07:30Z', '9000-01-01T00:00Z'];
  await addRecords(
    scope,
    times.map((started_at) => refund(started_at, 'failed', { started_at })),
  );
  const seen = async (wanted) => {
    const { period, points, total } = await look(scope, wanted);
    return [period.to.toISOString().slice(0, 13), points.length, total.claims];
  };
  expect(await seen({})).toEqual(['2020-06-11T00', 30, 1]);
  expect(await seen({ period: 'day' })).toEqual(['2020-06-10T08', 24, 1]);
  expect(await seen({ period: 'quarter', until: '2020-01-20' })).toEqual(['2020-01-21T00', 20, 1]);
  expect(await seen({ until: '0001-01-01' })).toEqual(['0001-01-02T00', 7, 0]);
  expect(await seen({ until: '9999-12-31' })).toEqual(['+010000-01-01', 30, 0]);
});

test('the live version is watched, not the newest, and its changes are marked', async () => {
  const scope = await bench.project();
  await addRecords(scope, [refund('now')]);
  const { version } = await addDetector(scope, 'name: completion\nkind: completion\ndescription: The next\n');
  expect(await look(scope)).toMatchObject({ version: { number: 1 }, changes: [] });
  await makeLive(scope, version);
  expect(await look(scope)).toMatchObject({
    version: { number: 2 },
    unjudged: 1,
    changes: [{ number: 2, previous: 1 }],
  });
});

test('the corrected rate comes from labels drawn in the period, and counts what the detector misses', async () => {
  const scope = await bench.project();
  await addRecords(scope, [...traffic('01', 4), ...traffic('10', 4)]);
  const { items } = await createQueue(scope, { strategy: 'random', size: 80, seed: 1 });
  expect((await look(scope)).corrected).toEqual({ rate: null, framed: 0, draws: [], waiting: 'Queue 1' });

  // On the 10th, twelve more failed in a way that no record shows.
  const isFailure = (id) => Number(id.slice(3)) < (id.startsWith('10') ? 16 : 4);
  await addLabels(
    scope,
    items.map((id) => ({ interaction: id, label: isFailure(id) ? 'unsupported' : 'supported' })),
  );
  const { population } = await evaluationOf(scope, await findVersion(scope, 'completion'));
  expect((await look(scope)).corrected.rate).toEqual({
    ...population.failure_rate,
    value: 0.25,
    labels: 80,
    modelLabels: 0,
  });
  const week = await look(scope, { period: 'week' });
  expect(week).toMatchObject({
    total: { claims: 40, unsupported: 4 },
    corrected: { rate: { value: 0.4, labels: 40 } },
  });

  await addRecords(scope, traffic('20', 4));
  expect((await look(scope, { period: 'week' })).corrected).toEqual({ rate: null, framed: 0, draws: [] });
  expect((await look(scope)).corrected).toMatchObject({ rate: null, framed: 80, draws: [{ value: 0.25 }] });
});
