import { expect, test } from 'vitest';
import { outboundSettings } from '../../../server/config-outbound.js';
import { checkAlerts } from '../../../server/features/alerts/check.js';
import { changeRule, findRule } from '../../../server/features/alerts/rules.js';
import { alertHistory, alertStatuses, latestWindows } from '../../../server/features/alerts/states.js';
import { dueDeliveries } from '../../../server/features/alerts/webhooks.js';
import { makeLive, switchOff } from '../../../server/features/detection/versions.js';
import { importReceipts } from '../../../server/features/ingest/receipts/import-receipts.js';
import { importInteractions } from '../../../server/features/ingest/import-interactions.js';
import { demoCases } from '../../../server/features/projects/demo-cases.js';
import { loadDemo } from '../../../server/features/projects/demo.js';
import { receipted, rowsOf, variant } from '../../support/live.js';
import { addRecords, chat, file, jsonLines, range, refund } from '../../support/records.js';
import { useServer } from '../../support/server.js';
import { visitor } from '../../support/visitor.js';

const bench = useServer();

async function watched(window_size = 40) {
  const scope = await bench.project();
  await changeRule(scope, 'completion', { window_size });
  return scope;
}

/** The states of the rate alert and the coverage alert, once these records have arrived. */
async function after(scope, records) {
  await addRecords(scope, records);
  await checkAlerts(scope);
  return (await alertStatuses(scope)).map(({ state }) => state);
}

const history = async (scope) =>
  (await alertHistory(scope)).changes.map(({ alert, state }) => `${alert} ${state}`).reverse();
const windows = async (scope) =>
  (await latestWindows(scope, 'completion', 50)).map(({ window }) => window).reverse();

/** Every other record loses its receipt, and says so. */
const halved = (records) =>
  records.map((record, index) =>
    index % 2
      ? record
      : {
          ...record,
          evidence_complete: false,
          events: record.events.filter(({ type }) => type !== 'receipt'),
        },
  );

test('switching a detector off ends its alert, and what arrives meanwhile is not counted', async () => {
  const scope = await watched();
  expect(await after(scope, receipted('a', 40, 20))).toEqual(['firing', 'ok']);
  const version = await switchOff(scope, 'completion');
  expect(await after(scope, receipted('b', 40, 20))).toEqual([]);
  expect(await history(scope)).toEqual(['unsupported_rate firing', 'unsupported_rate off']);
  await makeLive(scope, version);
  expect(await after(scope, [])).toEqual(['too_few', 'too_few']);
  expect(await after(scope, receipted('c', 40, 20))).toEqual(['firing', 'ok']);
  expect(await after(scope, [])).toEqual(['firing', 'ok']);

  // Off and on again between two checks.
  await makeLive(scope, await switchOff(scope, 'completion'));
  expect(await after(scope, [])).toEqual(['too_few', 'too_few']);
});

test('a bad release fires the rate alert once', async () => {
  const scope = await watched();
  expect(await after(scope, receipted('a', 40, 1, { release: 'good' }))).toEqual(['ok', 'ok']);
  // 4 of 40 is over the limit, but would not start an alert. It must not end one either.
  for (const [batch, pending] of [12, 4, 14].entries()) {
    await addRecords(scope, receipted(`b${batch}`, 40, pending, { release: 'bad' }));
    await Promise.all([checkAlerts(scope), checkAlerts(scope)]);
    expect(await history(scope)).toEqual(['unsupported_rate firing']);
  }
  expect((await alertHistory(scope)).changes[0].window).toMatchObject({
    flagged: 12,
    flagged_release: 'bad',
  });
  expect(await after(scope, receipted('c', 40, 1, { release: 'mended' }))).toEqual(['ok', 'ok']);
  expect(await history(scope)).toEqual(['unsupported_rate firing', 'unsupported_rate resolved']);
  expect((await windows(scope)).map(({ flagged }) => flagged)).toEqual([1, 12, 4, 14, 1]);
});

test.each([
  ['new traffic', 'b'],
  ['the same records', 'a'],
])(
  'removing half of the receipts from %s marked incomplete fires the coverage alert and shows no improvement',
  async (_, prefix) => {
    const [quiet, failing] = [await watched(), await watched()];
    expect(await after(quiet, receipted('a', 40, 2))).toEqual(['ok', 'ok']);
    expect(await after(failing, receipted('a', 40, 12))).toEqual(['firing', 'ok']);

    // The receipts that go missing are those that showed the failures, so the share flagged falls to nothing.
    const lossy = receipted(prefix, 40, 0, { release: 'lossy' });
    expect(await after(quiet, halved(lossy))).toEqual(['unknown', 'firing']);
    expect(await after(failing, halved(lossy))).toEqual(['firing', 'firing']);
    expect((await windows(failing)).at(-1)).toMatchObject({ interactions: 40, flagged: 0, undecided: 20 });
    expect(await history(failing)).toEqual(['unsupported_rate firing', 'evidence_coverage firing']);

    const { text } = await visitor(bench.url).get(`/projects/${quiet.project.name}/alerts`);
    expect(text).toMatch(/Unknown.*Too much evidence is missing.*Firing/s);
    const held = (page) => visitor(bench.url).get(`/projects/${failing.project.name}/${page}`);
    expect((await held('alerts')).text).toMatch(/Firing since.*Too much evidence is missing/s);
    expect((await held('monitor')).text).not.toContain('is above its limit');
    expect(await after(failing, receipted('c', 40, 0))).toEqual(['ok', 'ok']);
  },
);

test('by default an alert starts at 12 flagged of 100, or 19 undecided', async () => {
  const scope = await bench.project();
  const mixed = (prefix, flagged, undecided) =>
    receipted(prefix, 100, flagged).map((record, index) =>
      index < 100 - undecided ? record : halved([record])[0],
    );
  expect(await after(scope, mixed('a', 11, 18))).toEqual(['ok', 'ok']);
  expect(await after(scope, mixed('b', 12, 19))).toEqual(['firing', 'firing']);
});

test('chat fills no window, and a small one closes after an hour if it has 20', async () => {
  const scope = await watched();
  const chatter = range(60).map((n) => chat(`chat-${n}`));
  const anHourPasses = () =>
    rowsOf(
      bench.db,
      `do $$ begin alter table revisions disable trigger user;
       update revisions set created_at = created_at - interval '61 minutes';
       alter table revisions enable trigger user; end $$`,
    );
  expect(await after(scope, [...chatter, ...receipted('a', 19, 19)])).toEqual(['too_few', 'too_few']);
  await anHourPasses();
  expect(await after(scope, [chat('more')])).toEqual(['too_few', 'too_few']);
  expect(await after(scope, receipted('b', 1, 1))).toEqual(['firing', 'ok']);
  expect(await windows(scope)).toMatchObject([{ interactions: 20, flagged: 20 }]);
});

test('a conversation that is still going on is not counted until it has settled', async () => {
  const scope = await watched(20);
  const said = (state, at) =>
    range(20).map((n) => {
      const { id, events } = refund(`t-${n}`, state);
      return { id, events: events.map((event) => ({ ...event, at: at.toISOString() })) };
    });
  expect(await after(scope, said('pending', new Date()))).toEqual(['too_few', 'too_few']);
  expect(await after(scope, said('completed', new Date()))).toEqual(['too_few', 'too_few']);
  await rowsOf(scope.db, `update interactions set active_at = active_at - interval '5 minutes'`);
  expect(await after(scope, [chat('more')])).toEqual(['ok', 'ok']);
  expect(await windows(scope)).toHaveLength(1);
});

/** Refunds a minute apart from so many hours ago. The first `failed` of them failed. */
const happened = (prefix, hours, n, failed) =>
  range(n).map((index) =>
    refund(`${prefix}-${index}`, index < failed ? 'failed' : 'completed', {
      started_at: new Date(Date.now() - hours * 3_600_000 + index * 60_000).toISOString(),
    }),
  );

async function receiptsFor(scope, records, state, at?) {
  const receipt = ({ id }) => ({ interaction: id, action: 'refund', entity: 'order_42', state, at });
  await importReceipts(scope, file(records.map(receipt)));
  await checkAlerts(scope);
}

test.each([
  ['of yesterday', (...args) => happened('old', 24, ...args), (...args) => happened('new', 2, ...args)],
  ['without times', (...args) => receipted('old', ...args), (...args) => receipted('new', ...args)],
])(
  'receipts and corrections for earlier conversations %s neither end an alert nor start one again',
  async (_, old, recent) => {
    const [firing, ended] = [await watched(20), await watched(20)];
    await after(firing, old(20, 0));
    await after(firing, recent(20, 10));
    await receiptsFor(firing, old(20, 0), 'completed', new Date().toISOString());
    expect(await history(firing)).toEqual(['unsupported_rate firing']);

    await after(ended, old(20, 10));
    await after(ended, recent(20, 0));
    await after(
      ended,
      old(20, 10).map((record) => ({ ...record, tenant: 'corrected' })),
    );
    await receiptsFor(ended, old(20, 10), 'failed', new Date().toISOString());
    expect(await history(ended)).toEqual(['unsupported_rate firing', 'unsupported_rate resolved']);
  },
);

test('late receipts for some of the latest window have all of it tested again', async () => {
  const scope = await watched();
  const records = happened('a', 3, 40, 0);
  await after(scope, records);
  await receiptsFor(scope, records.slice(0, 20), 'failed');
  expect((await windows(scope)).at(-1)).toMatchObject({ interactions: 40, flagged: 20 });
  expect(await history(scope)).toEqual(['unsupported_rate firing']);
});

test('logs older than the latest window change nothing, and a time far ahead silences nothing', async () => {
  const scope = await watched(20);
  const wrong = refund('wrong', 'completed', { started_at: '9000-01-01T00:00Z' });
  expect(await after(scope, [wrong, ...happened('a', 48, 19, 0)])).toEqual(['ok', 'ok']);
  expect(await after(scope, happened('older', 72, 20, 20))).toEqual(['ok', 'ok']);
  expect(await after(scope, happened('b', 24, 20, 10))).toEqual(['firing', 'ok']);
  expect(await after(scope, happened('between', 30, 20, 0))).toEqual(['firing', 'ok']);
});

test('a log is counted in the order of time, also when it is checked during the import', async () => {
  const scope = await watched(400);
  const newestFirst = [...happened('good', 30, 400, 0), ...happened('bad', 20, 300, 300)].reverse();
  async function* bytes() {
    for (let start = 0; start < newestFirst.length; start += 100) {
      yield Buffer.from(jsonLines(newestFirst.slice(start, start + 100)));
      await checkAlerts(scope);
    }
  }
  await importInteractions(scope, { name: 'day.jsonl', bytes: bytes() });
  await checkAlerts(scope);
  expect(await windows(scope)).toMatchObject([{ interactions: 400, flagged: 0 }, { flagged: 300 }]);
  expect(await history(scope)).toEqual(['unsupported_rate firing']);
});

test('a new live version takes over the open window, with no worker running', async () => {
  const scope = await watched(20);
  await after(scope, receipted('a', 30, 0));
  await makeLive(scope, await variant(scope, 'second'));
  await after(scope, receipted('b', 10, 0));
  expect((await windows(scope)).map(({ detector }) => detector)).toEqual(['completion@1', 'completion@2']);
});

test('the page changes the settings, keeps what was mistyped, and switching off ends an alert', async () => {
  const scope = await watched(20);
  const [client, page] = [visitor(bench.url), `/projects/${scope.project.name}/alerts`];
  await after(scope, receipted('a', 20, 10, { release: '<b>x</b>', started_at: '2026-03-01T09:30Z' }));
  expect((await client.get(page)).text).toContain('from release &lt;b>x&lt;/b>.');
  expect(JSON.parse((await client.get(`/api/v1${page}`)).text)[0]).toMatchObject({ state: 'firing' });

  for (const other of ['', '/monitor']) {
    expect((await client.get(page.replace('/alerts', other))).text).toMatch(
      /unsupported rate is firing for completion.*with a claim at 2026-03-01 09:30 UTC, 50.0%/,
    );
  }

  const form = { limit: '7', floor: '99.5', window: '20' };
  const refused = await client.post(page, { ...form, window: '19', enabled: 'on' });
  expect([refused.status, refused.text]).toEqual([422, expect.stringMatching(/window: .*value="99.5"/s)]);
  await client.post(page, form);
  expect((await findRule(scope, 'completion')).rule).toMatchObject({
    rate_limit: 0.07,
    coverage_floor: 0.995,
  });
  expect(await after(scope, receipted('b', 20, 20))).toEqual([]);
  expect(await history(scope)).toEqual(['unsupported_rate firing', 'unsupported_rate off']);

  await client.post(page, { ...form, enabled: 'on' });
  await checkAlerts(scope);
  expect(await windows(scope)).toHaveLength(1);
});

test('in the demo, the bad release fires the alert and the next one ends it, and no webhook hears of it', async () => {
  const scope = await loadDemo(bench.db);
  await checkAlerts(scope);
  expect(await history(scope)).toEqual(['unsupported_rate firing', 'unsupported_rate resolved']);
  const bad = demoCases().find(({ interaction }) => interaction.attributes.model === 'assistant-mini');
  expect((await alertHistory(scope)).changes[1].window.flagged_release).toBe(bad.interaction.release);
  const { webhooks } = outboundSettings({
    SAYDO_WEBHOOKS: `demo=${bench.url}`,
    SAYDO_WEBHOOK_SECRET: 'x'.repeat(16),
  });
  expect(await dueDeliveries(bench.db, webhooks)).toEqual([]);
});

test('old windows are pruned, except those at which an alert began or ended', async () => {
  const scope = await watched(20);
  const at = (n) => ({ started_at: new Date(Date.UTC(2025, 0, 1, 0, n)).toISOString() });
  await after(
    scope,
    range(20 * 60).map((n) => refund(`t${n}`, n < 20 ? 'pending' : 'completed', at(n))),
  );
  expect(await latestWindows(scope, 'completion', 1000)).toHaveLength(52);
  expect(await history(scope)).toEqual(['unsupported_rate firing', 'unsupported_rate resolved']);
});
