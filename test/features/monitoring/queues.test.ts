import { describe, expect, test } from 'vitest';
import { switchOff } from '../../../server/features/detection/versions.js';
import { importReceipts } from '../../../server/features/ingest/receipts/import-receipts.js';
import { listGapItems, listGaps } from '../../../server/features/monitoring/instrumentation.js';
import {
  drawDueSamples,
  listStanding,
  startStanding,
  stopStanding,
} from '../../../server/features/monitoring/standing-queues.js';
import { periodStart } from '../../../server/features/monitoring/standing-schedule.js';
import { eraseInteractions } from '../../../server/features/privacy/erasure.js';
import { findQueue, listItems, listProgress } from '../../../server/features/review/queues.js';
import { lostResult, noCall } from '../../support/monitoring.js';
import { addLabels, addRecords, file, range, refund } from '../../support/records.js';
import { useServer } from '../../support/server.js';
import { visitor } from '../../support/visitor.js';

const bench = useServer();

describe('the instrumentation queue', () => {
  const gaps = async (scope) =>
    (await listGaps(scope)).groups.map(({ cause, tool, release, waiting, cleared }) => [
      cause,
      tool,
      release,
      waiting,
      cleared,
    ]);

  test('groups what cannot be decided by cause, tool and release', async () => {
    const [scope, cut] = [await bench.project(), refund('cut')];
    Object.assign(cut.events[2], { content: '{"sta', truncated: true });
    await addRecords(scope, [
      ...['r1', 'r1', 'r2'].map((release, n) => lostResult(`lost-${n}`, { release })),
      cut,
      noCall('marked', { evidence_complete: false }),
      noCall('spans', { evidence_complete: false, attributes: { 'saydo.gaps': ['missing_spans'] } }),
      refund('decided anyway', 'failed', { evidence_complete: false }),
    ]);
    expect(await gaps(scope)).toEqual([
      ['missing_result', 'issue_refund', 'r1', 2, 0],
      ['declared', null, null, 1, 0],
      ['missing_result', 'issue_refund', 'r2', 1, 0],
      ['missing_spans', null, null, 1, 0],
      ['truncated', 'issue_refund', null, 1, 0],
    ]);
    const { items } = await listGapItems(scope, { cause: 'declared', page: 1 });
    expect(items).toMatchObject([{ interaction: 'marked', finding: { quote: 'Your refund is complete.' } }]);
  });

  test('an item clears when its result or a receipt arrives, and not when it merely grows', async () => {
    const [scope, longer] = [await bench.project(), lostResult('longer')];
    await addRecords(scope, [
      ...['result', 'erased'].map((id) => lostResult(id)),
      longer,
      noCall('receipt', { evidence_complete: false }),
    ]);
    longer.events.push({ type: 'message', role: 'user', text: 'Thanks.' });
    await addRecords(scope, [refund('result'), longer]);
    await importReceipts(
      scope,
      file([{ interaction: 'receipt', action: 'refund', entity: 'order_42', state: 'completed' }]),
    );
    await eraseInteractions(scope, ['erased']);
    expect(await gaps(scope)).toEqual([
      ['missing_result', 'issue_refund', null, 1, 1],
      ['declared', null, null, 0, 1],
    ]);
    const { items } = await listGapItems(scope, { cause: 'missing_result', tool: 'issue_refund', page: 1 });
    expect(items.map(({ interaction }) => interaction)).toEqual(['longer']);
  });
});

describe('a standing queue', () => {
  const day = (n) => new Date(`2026-03-${n}T09:00:00Z`);
  const arrive = (scope, batch) =>
    addRecords(
      scope,
      range(30).map((n) => refund(`${batch}-${n}`, n % 5 ? 'completed' : 'failed')),
    );
  const queues = async (scope) =>
    (await listProgress(scope, 'ana')).map(({ name, strategy, size, needed, closed }) => [
      name,
      strategy,
      size,
      needed,
      closed,
    ]);

  test('draws once a day from what is new, also in two processes, and closes the day before', async () => {
    const scope = await bench.project();
    await arrive(scope, 'old');
    await startStanding(scope, { name: 'Daily', every: 'day', minutes: 12, reviewers: 2 }, day(10));
    await arrive(scope, 'new');
    await drawDueSamples(scope, day(10));
    expect(await queues(scope)).toEqual([['Daily 2026-03-10', 'stratified', 12, 24, false]]);

    await Promise.all([drawDueSamples(scope, day(11)), drawDueSamples(scope, day(11))]);
    expect(await queues(scope)).toEqual([
      ['Daily 2026-03-11', 'stratified', 12, 24, false],
      ['Daily 2026-03-10', 'stratified', 12, 24, true],
    ]);
    const items = await listItems(scope, 'ana', await findQueue(scope, 'Daily 2026-03-11'), 1);
    expect(items.filter(({ interaction }) => !interaction.startsWith('new'))).toEqual([]);

    await drawDueSamples(scope, day(12));
    expect(await listStanding(scope, 'ana', day(12))).toMatchObject([
      {
        problem: expect.stringContaining('No interaction has arrived'),
        next: '2026-03-13',
        latest: { closed: false },
      },
    ]);
    await stopStanding(scope, 'Daily');
    await arrive(scope, 'later');
    await drawDueSamples(scope, day(13));
    expect(await queues(scope)).toHaveLength(2);
  });

  test("is sized by the team's measured pace", async () => {
    const scope = await bench.project();
    await arrive(scope, 'a');
    await addLabels(
      scope,
      range(11).map((n) => ({ interaction: `a-${n}`, label: 'supported', seconds: n ? 12 : 900 })),
    );
    await startStanding(scope, { name: 'Weekly', every: 'week', minutes: 5 }, day(11));
    expect(await queues(scope)).toMatchObject([['Weekly 2026-03-09', 'stratified', 25, 25, false]]);
  });

  test('draws nothing while its detector is off', async () => {
    const scope = await bench.project();
    await arrive(scope, 'a');
    await switchOff(scope, 'completion');
    await startStanding(scope, { name: 'Daily', every: 'day', minutes: 5 });
    expect(await listStanding(scope, 'ana')).toMatchObject([
      { problem: 'completion is switched off.', latest: undefined },
    ]);
  });

  test('refuses an unknown detector, and keeps nothing', async () => {
    const scope = await bench.project();
    await expect(
      startStanding(scope, { name: 'Q', every: 'day', minutes: 5, detector: 'nope' }),
    ).rejects.toThrow('no detector "nope"');
    expect(await listStanding(scope, 'ana')).toEqual([]);
  });

  test('a name in use is refused, with what was typed, and only Change alters the queue', async () => {
    const scope = await bench.project();
    const [client, page] = [visitor(bench.url), `/projects/${scope.project.name}/standing`];
    await client.post(page, { name: 'Traffic', every: 'day', minutes: '30' });
    const again = { name: ' Traffic', every: 'week', minutes: '77' };
    expect(await client.post(page, again)).toMatchObject({
      status: 422,
      text: expect.stringMatching(/already exists.*value="week" selected.*value="77"/s),
    });
    expect(await listStanding(scope, 'ana')).toMatchObject([{ every: 'day', minutes: 30 }]);

    await client.post(`${page}?edit=Traffic`, again);
    expect(await listStanding(scope, 'ana')).toMatchObject([{ every: 'week', minutes: 77 }]);
    await stopStanding(scope, 'Traffic');
    expect((await client.post(`${page}?edit=Traffic`, again)).text).toContain('There is no standing queue');
  });

  test('weeks begin on Monday, in UTC', () => {
    const starts = ['2026-03-08T23:59Z', '2026-03-09T00:00Z', '2027-01-01T12:00Z'].map((time) =>
      periodStart('week', new Date(time)),
    );
    expect(starts).toEqual(['2026-03-02', '2026-03-09', '2026-12-28']);
  });
});
