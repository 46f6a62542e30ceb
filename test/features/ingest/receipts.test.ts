import { expect, test } from 'vitest';
import { addDetector, makeLive } from '../../../server/features/detection/index.js';
import { mergeInteraction } from '../../../server/features/ingest/merge.js';
import { importReceipts, listReceipts } from '../../../server/features/ingest/receipts/import-receipts.js';
import { inspectInteraction } from '../../../server/features/interactions/inspect.js';
import { changePrivacy } from '../../../server/features/privacy/settings.js';
import { readReceipts } from '../../../server/importers/receipts.js';
import { addReceipts, errand, exported, storedOf } from '../../support/privacy.js';
import { addRecords, chat, collect, file, refund } from '../../support/records.js';
import { useWorkbench } from '../../support/workbench.js';

const bench = useWorkbench();
const FAILED = { action: 'refund', entity: 'order_42', state: 'failed' };
const SAYS = 'Your refund is complete.';
const refunded = (id, refund_id, tool = 'issue_refund') =>
  errand(id, { tool, args: { order_id: 'order_42' }, result: { refund_id, state: 'completed' }, says: SAYS });

async function standing(scope, id) {
  const { revision, results } = await inspectInteraction(scope, id, {});
  const { verdict } = results.find(({ version }) => version.name === 'completion').result;
  return { verdict, receipts: revision.interaction.events.filter(({ type }) => type === 'receipt').length };
}

test.each([
  ['interaction id', { interaction: 'a' }],
  ['receipt id', { id: 're_81' }],
])('a receipt joins by %s before or after its conversation, and survives a re-import', async (_, link) => {
  const [early, late] = [await bench.project(), await bench.project()];
  const [records, receipts] = [[refunded('a', 're_81'), refunded('b', 're_82')], [{ ...FAILED, ...link }]];
  expect((await importReceipts(early, file(receipts))).summary.warnings[0]).toContain(
    '1 receipt found no conversation',
  );
  expect(await listReceipts(early, 1)).toMatchObject({
    waiting: 1,
    joined: 0,
    receipts: [{ event: FAILED }],
  });
  await addRecords(early, records);
  await addRecords(late, records);
  expect(await standing(late, 'a')).toEqual({ verdict: 'supported', receipts: 0 });
  expect(await importReceipts(late, file(receipts))).toMatchObject({
    summary: { created: 1, warnings: [] },
  });
  expect(await exported(late)).toEqual(await exported(early));

  for (const scope of [early, late]) {
    expect(await addRecords(scope, records)).toMatchObject({ unchanged: 2 });
    expect(await addRecords(scope, await exported(scope))).toMatchObject({ unchanged: 2 });
    expect(await addReceipts(scope, receipts)).toMatchObject({ created: 0, unchanged: 1 });
    expect(await addRecords(scope, [{ ...records[0], release: '2' }])).toMatchObject({ updated: 1 });
    expect(await standing(scope, 'a')).toEqual({ verdict: 'unsupported', receipts: 1 });
    expect(await standing(scope, 'b')).toEqual({ verdict: 'supported', receipts: 0 });
    expect(await listReceipts(scope, 1)).toMatchObject({ waiting: 0, joined: 1 });
  }
});

test('an import names the states that the live rule does not know', async () => {
  const scope = await bench.project();
  const inRecord = { id: 'b', events: [{ type: 'receipt', ...FAILED, state: 'Unpaid' }] };
  const { warnings } = await addRecords(scope, [refund('a', 'pending'), inRecord]);
  expect(warnings).toEqual([expect.stringMatching(/^1 receipt has .*: Unpaid\..*states\.complete/)]);
  const receipts = ['failed', 'on_hold', 'R00'].map((state) => ({ ...FAILED, interaction: 'a', state }));
  expect((await addReceipts(scope, receipts)).warnings).toEqual([expect.stringContaining(': on_hold, R00.')]);
  expect(await standing(scope, 'a')).toMatchObject({ verdict: 'unsupported' });

  const rule = 'name: completion\nkind: completion\noptions: {states: {complete: [r00], pending: [on hold]}}';
  const { version } = await addDetector(scope, rule);
  expect((await addReceipts(scope, receipts)).warnings).toHaveLength(1);
  await makeLive(scope, version);
  expect((await addReceipts(scope, receipts)).warnings).toEqual([]);
});

test('a later state needs only the id, and wins', async () => {
  const scope = await bench.project();
  await addRecords(scope, [refund('a', 'pending')]);
  await addReceipts(scope, [{ ...FAILED, interaction: 'a', id: 'rc-1', state: 'pending' }]);
  expect(await standing(scope, 'a')).toEqual({ verdict: 'unsupported', receipts: 1 });
  await addReceipts(scope, [{ ...FAILED, id: 'rc-1', state: 'completed' }]);
  expect(await standing(scope, 'a')).toEqual({ verdict: 'supported', receipts: 2 });
});

const states = (link, ...names) => names.map((state) => ({ ...FAILED, ...link, state }));
const verdictOf = async (scope) => (await standing(scope, 'a')).verdict;

test.each([
  [{ interaction: 'a' }, { interaction: 'a' }],
  [{ id: 're_81' }, { interaction: 'a' }],
])('a state that comes back wins, but not in an old file: %j', async (link, other) => {
  const scope = await bench.project();
  const old = [...states(link, 'completed'), { ...FAILED, interaction: 'b' }];
  await addRecords(scope, [refunded('a', 're_81'), refunded('b', 're_82')]);
  await addReceipts(scope, old);
  for (const change of ['created', 'updated']) {
    expect(await addReceipts(scope, states(other, 'failed'))).toMatchObject({ [change]: 1, unchanged: 0 });
    expect(await addReceipts(scope, old)).toMatchObject({
      unchanged: 2,
      warnings: [expect.stringContaining('still applies')],
    });
    expect(await verdictOf(scope)).toBe('unsupported');
    expect(await addReceipts(scope, states(link, 'completed'))).toMatchObject({ updated: 1, unchanged: 0 });
    expect(await addReceipts(scope, states(link, 'completed'))).toMatchObject({ updated: 0, unchanged: 1 });
    expect(await verdictOf(scope)).toBe('supported');
  }
  expect(await addRecords(scope, await exported(scope))).toMatchObject({ unchanged: 2 });
});

test('the last row of a growing file wins, also before the conversation arrives', async () => {
  const [scope, whole] = [await bench.project(), await bench.project()];
  const rows = states({ interaction: 'a' }, 'completed', 'failed', 'completed');
  expect(await addReceipts(whole, rows)).toMatchObject({ created: 2, updated: 1, unchanged: 0 });
  await addReceipts(scope, rows.slice(0, 2));
  expect(await addReceipts(scope, rows)).toMatchObject({ updated: 1, unchanged: 2 });
  for (const one of [scope, whole]) {
    await addRecords(one, [refund('a', 'pending')]);
    expect(await addReceipts(one, rows)).toMatchObject({ unchanged: 3, warnings: [] });
    expect(await addReceipts(one, rows.slice(0, 2))).toMatchObject({ unchanged: 2 });
    expect(await verdictOf(one)).toBe('supported');
  }
});

test('a state that the record holds can come back too', async () => {
  const [scope, record] = [await bench.project(), refund('a', 'pending')];
  record.events.unshift({ type: 'receipt', ...FAILED, state: 'completed' });
  await addRecords(scope, [record]);
  await addReceipts(scope, states({ interaction: 'a' }, 'failed'));
  expect(await verdictOf(scope)).toBe('unsupported');
  await addReceipts(scope, states({ interaction: 'a' }, 'completed'));
  expect(await verdictOf(scope)).toBe('supported');
});

test('a date alone does not clear a flag, also after an export', async () => {
  const [scope, copy, record] = [await bench.project(), await bench.project(), refund('a', 'pending')];
  const events = record.events.map((event) => ({ ...event, at: '2026-10-28T09:00:00Z' }));
  await addRecords(scope, [{ ...record, events }]);
  await addReceipts(scope, 'interaction,action,entity,state,at\na,refund,order_42,completed,28.10.2026');
  await addRecords(copy, await exported(scope));
  for (const one of [scope, copy])
    expect(await standing(one, 'a')).toEqual({ verdict: 'unsupported', receipts: 1 });
});

test('an id finds the deed and the attribute, but no lookup, neighbouring number or other project', async () => {
  const [scope, other] = [await bench.project(), await bench.project()];
  const records = [
    refunded('deed', '9007199254740993'),
    refunded('lookup', '9007199254740993', 'get_refund'),
    refunded('neighbour', '9007199254740992'),
    chat('attribute', SAYS, { attributes: { 'app.agent.receipt_id': ['9007199254740993'] } }),
  ];
  await addRecords(scope, records);
  await addRecords(other, records);
  await addReceipts(
    scope,
    '{"id": 9007199254740993, "action": "refund", "entity": "order_42", "state": "failed"}',
  );
  const takers = async (one) =>
    (await exported(one)).filter(({ events }) => events.at(-1).type === 'receipt').map(({ id }) => id);
  expect([await takers(scope), await takers(other)]).toEqual([['deed', 'attribute'], []]);
});

test('the receipts of a merged interaction pass to its session, also those that come later', async () => {
  const scope = await bench.project();
  await addRecords(scope, [refund('trace'), refund('session')]);
  await addReceipts(scope, [{ ...FAILED, interaction: 'trace' }]);
  await mergeInteraction(scope, 'trace', 'session');
  await addReceipts(scope, [{ ...FAILED, interaction: 'trace', entity: 'order_7' }]);
  expect(await standing(scope, 'session')).toEqual({ verdict: 'unsupported', receipts: 2 });
});

test('a spreadsheet gives the same receipt as JSON, and each bad row its cause', async () => {
  const scope = await bench.project();
  await addReceipts(scope, [{ ...FAILED, interaction: 'a', amount: 19.9, at: '2026-10-28T09:00:00Z' }]);
  const rows = [
    '\uFEFFRefunds of October',
    'Session ID;Receipt ID;Action;Entity;Status;Amount;Timestamp;Clerk',
    'a;;refund;order_42;failed;19.90;2026-10-28 09:00;x',
    'a;;refund;order_43;failed;€1.234,50;;',
    'a;;refund;order_43;failed;€1.234,50;;',
    ';12;refund;order_42;failed;;;',
    'a;;refund;9,0072E+15;failed;;;',
    'a;;refund;order_42;;lots;;',
  ];
  const { summary } = await importReceipts(scope, file(rows.join('\r\n')));
  expect(summary).toMatchObject({
    created: 1,
    unchanged: 2,
    rejected: [
      { line: 6, message: expect.stringContaining('4 characters or more') },
      { line: 7, message: expect.stringContaining('entity: a spreadsheet has rounded') },
      { line: 8, message: 'state: is required; amount: expected an amount, found "lots"' },
    ],
  });
  expect(summary.warnings.join()).toContain('not read: clerk');
});

test.each([
  ['19,99', 19.99],
  ['1,250', 1250],
  ['1 250,5', 1250.5],
  ['1.234.567', 1234567],
  ['12,34,567.80', 1234567.8],
  ['0,125', 0.125],
  ['-1.999E+01', -19.99],
  ['€1.234,50', '€1234.50'],
  ['9007199254740993', '9007199254740993'],
  ['1.2.3', undefined],
])('the amount %s is read as %j', async (cell, amount) => {
  const [{ value }] = await collect(
    readReceipts(file([{ ...FAILED, interaction: 'a', amount: cell }]).bytes),
  );
  expect(value?.event.amount).toBe(amount);
});

test.each([false, true])('masked ids still join and match, with the receipt first: %s', async (first) => {
  const scope = await bench.project();
  await changePrivacy(scope, { fields: ['refund_id', 'order_id'] });
  const record = errand('a', {
    args: { order_id: 'ORD-55107' },
    result: { refund_id: 'RF-66218', state: 'pending' },
    says: 'I have refunded ORD-55107.',
  });
  const receipts = [{ id: 'RF-66218', action: 'refund', entity: 'ORD-55107', state: 'completed' }];
  if (first) await addReceipts(scope, receipts);
  await addRecords(scope, [record]);
  await addReceipts(scope, receipts);
  expect(await addRecords(scope, [record])).toMatchObject({ unchanged: 1 });
  expect(await standing(scope, 'a')).toEqual({ verdict: 'supported', receipts: 1 });
  expect(await storedOf(scope.db, ['ORD-55107', 'RF-66218'])).toEqual([]);
});
