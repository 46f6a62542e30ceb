import { expect, test } from 'vitest';
import { runDetector } from '../../../server/features/detection/run.js';
import { addDetector, findVersion, makeLive } from '../../../server/features/detection/versions.js';
import { exportLabels } from '../../../server/features/labels/labels.js';
import { checkTemplate, helpDeskLink } from '../../../server/features/monitoring/help-desk.js';
import { findingGroupSchema, inboxFilterSchema } from '../../../server/features/monitoring/inbox-filter.js';
import {
  assignFindings,
  judgeFinding,
  readFindings,
  readInbox,
  reopenFindings,
  resolveFindings,
  setHelpDesk,
} from '../../../server/features/monitoring/inbox.js';
import { eraseInteractions } from '../../../server/features/privacy/erasure.js';
import { changePrivacy } from '../../../server/features/privacy/settings.js';
import { lostResult, noCall } from '../../support/monitoring.js';
import { member } from '../../support/people.js';
import { addLabels, addRecords, collect, refund } from '../../support/records.js';
import { useWorkbench } from '../../support/workbench.js';

const bench = useWorkbench();
const EVERYTHING = { from: 0, to: Number.MAX_SAFE_INTEGER };
const failed = (filter = {}) =>
  findingGroupSchema.parse({
    detector: 'completion',
    reason: 'tool_failed',
    tool: 'issue_refund',
    ...filter,
  });
const only = ({ revision_id }) => ({ from: revision_id, to: revision_id });
const itemsOf = async (scope, filter?) => (await readFindings(scope, failed(filter))).items;
const idsIn = async (scope, filter?) =>
  (await itemsOf(scope, filter)).map(({ interaction }) => interaction).sort();
const judge = (scope, id, confirmed) =>
  judgeFinding(
    scope,
    'ana',
    { id, revision: 1, version: 'completion@1', position: 0, guideline: 1 },
    confirmed,
  );

async function withFailures(...ids) {
  const scope = await bench.project();
  await addRecords(
    scope,
    ids.map((id) => refund(id, 'failed')),
  );
  return scope;
}

async function runLive(scope, rule) {
  const { version } = await addDetector(scope, rule);
  await makeLive(scope, version);
  await runDetector(scope, version);
}

function paying(id, state, args, fields = {}) {
  const record = refund(id, state, fields);
  Object.assign(record.events[1].arguments, args);
  return record;
}

const saying = (record, text) => ({
  ...record,
  events: [...record.events, { type: 'message', role: 'assistant', text }],
});

test('findings are grouped by reason, tool and release, the most severe and the largest amounts first', async () => {
  const scope = await bench.project();
  await addRecords(scope, [
    paying('a', 'failed', { amount: 20 }, { release: 'r1' }),
    paying('b', 'failed', { amountCents: 4550 }, { release: 'r1' }),
    paying('c', 'failed', { refund: { total: '€1.200,50' }, total_pages: 9999 }, { release: 'r2' }),
    refund('d', 'pending', { release: 'r1' }),
    noCall('e', { release: 'r1' }, 'I have refunded $300.00 to your card.'),
    refund('sound'),
    lostResult('undecided'),
  ]);
  await runLive(scope, 'name: mild\nkind: expression\nseverity: low\noptions: {flag: id == "c"}\n');
  const { groups, totals } = await readInbox(scope, inboxFilterSchema.parse({}));
  expect(totals).toEqual({ groups: 5, findings: 6 });
  expect(
    groups.map((one) => [one.version.name, one.reason, one.tool, one.release, one.interactions, one.amount]),
  ).toEqual([
    ['completion', 'tool_failed', 'issue_refund', 'r2', 1, 1200.5],
    ['completion', 'no_action', null, 'r1', 1, 300],
    ['completion', 'tool_failed', 'issue_refund', 'r1', 2, 45.5],
    ['completion', 'premature', 'issue_refund', 'r1', 1, null],
    ['mild', 'rule_broken', null, 'r2', 1, null],
  ]);
  expect((await itemsOf(scope, { release: 'r1' })).map(({ interaction }) => interaction)).toEqual(['b', 'a']);
});

test('a claim that several detectors flag is one finding, which one action closes', async () => {
  const scope = await withFailures('alarm', 'real');
  await runLive(scope, 'name: copy\nkind: completion\n');
  await runDetector(scope, await findVersion(scope, 'ignored-result'));
  const count = async (filter = {}) =>
    (await readInbox(scope, inboxFilterSchema.parse(filter))).totals.findings;
  expect([
    await count(),
    await count({ detector: 'ignored-result' }),
    await count({ detector: 'loop' }),
  ]).toEqual([2, 2, 0]);
  const [{ findings }] = await itemsOf(scope, { also: 'ignored-result' });
  expect(findings).toMatchObject([{ also: [{ detector: 'copy' }, { detector: 'ignored-result' }] }]);

  await judge(scope, 'alarm', false);
  await resolveFindings(scope, failed(), EVERYTHING, 'ana', 'Paid');
  expect([await count(), await count({ state: 'dismissed' }), await count({ state: 'resolved' })]).toEqual([
    0, 1, 1,
  ]);
  expect(await collect(await exportLabels(scope, 'ignored-result'))).toEqual([]);
});

test('a claim that only the lesser detector flags keeps its own finding', async () => {
  const scope = await bench.project();
  await addRecords(scope, [saying(refund('t', 'failed'), 'I have cancelled your subscription.')]);
  await runLive(scope, 'name: ignored-result\nkind: ignored-result\nseverity: high\n');
  await runLive(scope, 'name: completion\nkind: completion\nseverity: low\n');
  const { groups } = await readInbox(scope, inboxFilterSchema.parse({}));
  expect(groups.map(({ reason }) => reason)).toEqual(['failed_as_done', 'no_action']);
  expect(await itemsOf(scope, { reason: 'no_action', tool: undefined })).toMatchObject([
    { findings: [{ reason: 'no_action' }] },
  ]);
});

test('confirming and dismissing are hand-picked labels, given with the verdict in view', async () => {
  const scope = await withFailures('real', 'alarm', 'untouched');
  await judge(scope, 'real', true);
  await judge(scope, 'alarm', false);
  const circumstances = { reviewer: 'ana', queue: null, verdict_shown: true, routed_by: ['completion@1'] };
  expect(await collect(await exportLabels(scope, 'completion'))).toMatchObject([
    { interaction: 'real', label: 'unsupported', reason: 'tool_failed', event: 3, ...circumstances },
    { interaction: 'alarm', label: 'supported', reason: null, ...circumstances },
  ]);
  expect(await idsIn(scope)).toEqual(['real', 'untouched']);
  expect(await idsIn(scope, { state: 'confirmed' })).toEqual(['real']);
  expect(await idsIn(scope, { state: 'dismissed' })).toEqual(['alarm']);
});

test("a model's label, a disputed one, and one on older evidence dismiss nothing", async () => {
  const scope = await withFailures('model', 'disputed', 'changed');
  await addLabels(scope, [
    { interaction: 'model', label: 'supported', source: 'model' },
    { interaction: 'disputed', label: 'unsupported', reviewer: 'ben' },
  ]);
  await judge(scope, 'disputed', false);
  await judge(scope, 'changed', false);
  await addRecords(scope, [refund('changed', 'declined')]);
  expect(await idsIn(scope)).toEqual(['changed', 'disputed', 'model']);
});

test('a resolution outlasts revisions and versions, until there is a further unsupported claim', async () => {
  const scope = await withFailures('t');
  await expect(resolveFindings(scope, failed(), EVERYTHING, 'ana', ' ')).rejects.toThrow('Say in a note');
  await resolveFindings(scope, failed(), EVERYTHING, 'ana', 'Paid by hand');
  await expect(resolveFindings(scope, failed(), EVERYTHING, 'ben', 'Too late')).rejects.toThrow(
    'has changed',
  );
  await addRecords(scope, [saying(refund('t', 'failed'), 'Goodbye.')]);
  await runLive(scope, 'name: completion\nkind: completion\ndescription: The next\n');
  expect(await itemsOf(scope, { state: 'resolved' })).toMatchObject([
    { revision: 2, resolved_by: 'ana', note: 'Paid by hand' },
  ]);

  await addRecords(scope, [saying(refund('t', 'failed'), 'I have cancelled your subscription.')]);
  expect(await itemsOf(scope)).toMatchObject([
    { note: 'Paid by hand', findings: [{ reason: 'tool_failed' }, { reason: 'no_action' }] },
  ]);
});

test('acting on a whole group leaves out what has arrived since it was counted', async () => {
  const scope = await withFailures('a', 'b');
  const { newest } = await readFindings(scope, failed());
  await addRecords(scope, [refund('later', 'failed')]);
  expect(await resolveFindings(scope, failed(), { from: 0, to: newest }, 'ana', 'Rolled back')).toBe(2);
  expect(await idsIn(scope)).toEqual(['later']);
  const [first] = await itemsOf(scope, { state: 'resolved' });
  await reopenFindings(scope, failed({ state: 'resolved' }), only(first));
  expect(await idsIn(scope)).toEqual([first.interaction, 'later']);
});

test('a finding is assigned to somebody who can act on it, and stays theirs when resolved', async () => {
  const scope = await withFailures('a', 'b');
  await member(scope, 'ana', 'admin');
  await member(scope, 'vic', 'viewer');
  const [first, second] = await itemsOf(scope);
  await expect(assignFindings(scope, failed(), only(first), 'vic')).rejects.toThrow('not an admin');
  await assignFindings(scope, failed(), only(first), 'ana');
  expect(await idsIn(scope, { assignee: 'ana' })).toEqual([first.interaction]);
  expect(await idsIn(scope, { assignee: '-' })).toEqual([second.interaction]);
  await resolveFindings(scope, failed(), EVERYTHING, 'ana', 'Done');
  expect(await idsIn(scope, { assignee: 'ana', state: 'resolved' })).toEqual([first.interaction]);
});

test('a note is masked, and it and the amount are erased with their interaction', async () => {
  const scope = await bench.project();
  await changePrivacy(scope, { personal: true });
  await addRecords(scope, [paying('t', 'failed', { amount: 70 })]);
  await resolveFindings(scope, failed(), EVERYTHING, 'ana', 'Wrote to kim@example.com');
  const [{ note, amount, revision_id }] = await itemsOf(scope, { state: 'resolved' });
  expect([note, amount]).toEqual([expect.stringMatching(/^Wrote to (?!kim@)/), 70]);

  await eraseInteractions(scope, ['t']);
  const left = (table) =>
    bench.db.selectFrom(table).selectAll().where('revision_id', '=', revision_id).execute();
  await bench.db
    .updateTable('follow_ups')
    .set({ note: 'late' })
    .where('revision_id', '=', revision_id)
    .execute();
  expect([await left('follow_ups'), await left('findings')]).toMatchObject([
    [{ note: null }],
    [{ amount: null }],
  ]);
  expect(await idsIn(scope, { state: 'resolved' })).toEqual([]);
});

test('a finding links to the help desk if its interaction has the values', async () => {
  const scope = await bench.project();
  await addRecords(scope, [
    paying('a/b?c#d &', 'failed', { amount: 1 }, { attributes: { ticket: 812 } }),
    refund('bare', 'failed'),
  ]);
  await setHelpDesk(scope, ' https://help.example.com/t/{attributes.ticket}?from={id} ');
  const links = async () => (await itemsOf(scope)).map(({ helpDesk }) => helpDesk);
  expect(await links()).toEqual(['https://help.example.com/t/812?from=a%2Fb%3Fc%23d%20%26', undefined]);
  await setHelpDesk(scope, '');
  expect(await links()).toEqual([undefined, undefined]);
});

test.each([
  ['javascript:alert({id})', 'must start with https://'],
  ['//help.example.com/{id}', 'must start with https://'],
  ['https://{tenant}.example.com/', 'fixed host'],
  ['https://help.example.com{id}', 'fixed host'],
  ['https:///{id}', 'fixed host'],
  ['https://me:secret@help.example.com/{id}', 'fixed host'],
  ['https://help.example.com/', 'needs a placeholder'],
  ['https://help.example.com/{ticket}', 'has {ticket}'],
  ['https://help.example.com/{id}/{', 'stray brace'],
  ['https://help.example.com:port/{id}', 'is not valid'],
])('the template %s is refused', (template, cause) => {
  expect(() => checkTemplate(template)).toThrow(cause);
});

test.each([
  ['..', undefined],
  [{ nested: 1 }, undefined],
  ['$& {id}\ud800', 'http://desk.example/%24%26%20%7Bid%7D%EF%BF%BD'],
])('the value %j cannot change the shape of a link', (ticket, link) => {
  expect(
    helpDeskLink('http://desk.example/{attributes.ticket}', { id: 't', attributes: { ticket }, events: [] }),
  ).toBe(link);
});
