import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { summariseDays } from '../../../server/features/detection/day-summaries.js';
import { GROUPINGS } from '../../../server/features/detection/rates.js';
import { addDetector, makeLive } from '../../../server/features/detection/versions.js';
import { loadMonitor } from '../../../server/features/monitoring/monitor.js';
import { monitorQuerySchema } from '../../../server/features/monitoring/periods.js';
import { updateAliases } from '../../../server/features/revisions/queries/aliases.js';
import { selectRevisionHistories } from '../../../server/features/revisions/queries/revisions.js';
import { atomically } from '../../../server/platform/database/scope.js';
import { runLive } from '../../support/live.js';
import { lostResult, noCall, on, rateRows } from '../../support/monitoring.js';
import { ENGINE } from '../../support/needs.js';
import { addRecords, chat, refund } from '../../support/records.js';
import { useWorkbench } from '../../support/workbench.js';

const bench = useWorkbench();
const SPAN = { from: new Date('2026-03-01T12:00Z'), to: new Date('2026-03-04T09:00Z') };

async function figures(scope) {
  const all = [await loadMonitor(scope, monitorQuerySchema.parse({}))];
  for (const by of [undefined, ...GROUPINGS]) all.push(await rateRows(scope, by, SPAN));
  return all;
}

/** The same figures with no summary to help. */
async function counted(scope) {
  const db = await bench.db.startTransaction().execute();
  try {
    await sql`delete from day_summaries`.execute(db);
    return await figures({ ...scope, db });
  } finally {
    await db.rollback().execute();
  }
}

const changedDays = async ({ project }) =>
  (
    await sql`select distinct day from changed_days where project_id = ${project.id} order by 1`.execute(
      bench.db,
    )
  ).rows.map(({ day }) => day.getUTCDate());

test('summaries never change a figure, whatever has happened since they were made', async () => {
  const scope = await bench.project();
  async function merge() {
    const found = await selectRevisionHistories(bench.db, scope.project.id, ['b', 'a']);
    await updateAliases(bench.db, found.get('b')[0].interaction_id, found.get('a')[0].interaction_id);
  }
  const promote = async () =>
    makeLive(
      scope,
      (await addDetector(scope, 'name: completion\nkind: completion\nseverity: low\n')).version,
    );
  const steps = [
    [
      [1, 2, 4],
      () =>
        addRecords(scope, [
          refund('a', 'failed', on('01')),
          noCall('b', on('02', { tenant: 't' })),
          lostResult('c', on('02', { release: 'r' })),
          refund('d', 'pending', on('04')),
        ]),
    ],
    [[1, 2, 4], () => runLive(scope)],
    [[2], () => addRecords(scope, [chat('e', undefined, on('02'))])],
    [[2, 3], () => addRecords(scope, [refund('c', 'completed', on('03'))])],
    [[2], merge],
    [[], promote],
    [[1, 2, 3, 4], () => runLive(scope)],
  ];
  for (const [days, step] of steps) {
    await step();
    expect(await changedDays(scope)).toEqual(days);
    const expected = await counted(scope);
    expect(await figures(scope)).toEqual(expected);
    await summariseDays(scope);
    expect([await changedDays(scope), await figures(scope)]).toEqual([[], expected]);
  }
});

test('a day that has not changed is read from its summary', async () => {
  const scope = await bench.project();
  await addRecords(scope, [refund('a', 'failed', on('01'))]);
  await summariseDays(scope);
  await sql`update day_summaries set counts = '[]' where project_id = ${scope.project.id}`.execute(bench.db);
  expect(await rateRows(scope, 'tool')).toEqual([]);
});

test.skipIf(ENGINE === 'embedded')(
  'a change that is committed after its day was summarised is not lost',
  async () => {
    const scope = await bench.project();
    await addRecords(scope, [refund('a', 'failed', on('01'))]);
    await atomically(scope, async (importing) => {
      await addRecords(importing, [refund('b', 'completed', on('01'))]);
      await summariseDays(scope);
    });
    expect(await rateRows(scope)).toEqual([['all', 2, 0.5, 1]]);
  },
);

test('the first and the last day that a record can have are summarised too', async () => {
  const scope = await bench.project();
  await addRecords(
    scope,
    ['0001-01-01', '9999-12-31'].map((started_at) => refund(started_at, 'failed', { started_at })),
  );
  await summariseDays(scope);
  expect(await changedDays(scope)).toEqual([]);
  expect(await rateRows(scope, 'day')).toEqual([
    ['0001-01-01', 1, 1, 1],
    ['9999-12-31', 1, 1, 1],
  ]);
});
