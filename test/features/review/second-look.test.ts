import { expect, test } from 'vitest';
import { findQuestion } from '../../../server/features/detection/questions.js';
import { inspectInteraction } from '../../../server/features/interactions/inspect.js';
import { reviseGuideline } from '../../../server/features/labels/guidelines.js';
import { agreementOf } from '../../../server/features/review/agreement.js';
import { listDisputes } from '../../../server/features/review/disputes.js';
import { createQueue } from '../../../server/features/review/new-queue.js';
import { findQueue, listProgress } from '../../../server/features/review/queues.js';
import { addLabels, addRecords, range, refund } from '../../support/records.js';
import { useServer } from '../../support/server.js';
import { teamAt } from '../../support/team.js';

const bench = useServer();
const [S, U] = ['supported', 'unsupported'];
const EDIT = {
  prompt: 'Done?',
  supported: 'Yes',
  unsupported: 'No',
  insufficient_evidence: '?',
  body: 'Be strict.',
};
const revise = (scope) => reviseGuideline(scope, 'completion', 1, EDIT);
const disputes = async (scope) => (await listDisputes(scope, await findQuestion(scope, 'completion'))).length;
const agreement = async (scope, queue?) =>
  agreementOf(scope, 'completion', queue && (await findQueue(scope, queue)));
const inForce = async (scope, id) => (await inspectInteraction(scope, id)).inForce;
const rows = (size, reviewer, label, fields = {}) =>
  range(size).map((n) => ({ interaction: `t${n}`, reviewer, label, ...fields }));

test('a second look replaces the old answers, and each queue keeps its own agreement', async () => {
  const { scope, join } = await teamAt(bench, 4, { reviewers: 2 });
  const [a, b, lead] = [await join('a'), await join('b'), await join('lead', 'admin')];
  for (const by of [a, b]) for (const n of range(4)) await by.label(n + 1, S);
  await revise(scope);
  await lead.post('/second-look', { second_look: 'guideline' });
  async function answer(by, answers) {
    for (const [at, label] of answers.entries())
      await by.post(`/queues/Queue 2/review/${at + 1}`, { label, guideline: 2 });
  }
  const page = async () => (await lead.get('/second-look')).text;

  await answer(a, [U, U, S, S]);
  expect(await inForce(scope, 't0')).toMatchObject({ label: U, disputed: false, guideline_version: 2 });
  for (const queue of ['q', undefined])
    expect(await agreement(scope, queue)).toMatchObject({ n: 4, agreement: 1 });
  expect(await agreement(scope, 'Queue 2')).toMatchObject({ n: 0 });
  expect(await page()).toMatch(/Still open.*4 of 8 labels/s);
  expect(await page()).not.toMatch('No label needs');

  await answer(b, [U, S, S, S]);
  expect(await agreement(scope, 'q')).toMatchObject({ n: 4, agreement: 1 });
  for (const queue of ['Queue 2', undefined])
    expect(await agreement(scope, queue)).toMatchObject({ n: 4, agreement: 0.75 });
  expect(await page()).toMatch('1 dispute waits');
  await lead.post('/disputes/completion?id=t1', { label: U, guideline: 2, revision: 1 });
  expect(await page()).toMatch('No label needs a second look');
});

test('imported answers under a new guideline do the same, even where they repeat the old ones', async () => {
  const { scope } = await teamAt(bench, 2, { reviewers: 2 });
  await addLabels(scope, [...rows(2, 'a', S), ...rows(2, 'b', S)]);
  await revise(scope);
  expect(await addLabels(scope, rows(2, 'a', S, { guideline_version: 2 }))).toMatchObject({ updated: 2 });
  await addLabels(scope, [...rows(1, 'b', U), ...rows(2, 'c', U, { guideline_version: 1 }).slice(1)]);
  expect(await inForce(scope, 't1')).toMatchObject({ label: S, guideline_version: 2 });
  expect(await disputes(scope)).toBe(1);
  expect((await agreement(scope, 'q')).pairs[0]).toMatchObject({ a: 'a', b: 'b', n: 2, agreement: 1 });
});

test('an item whose reviewers answered under different guidelines gets a second look', async () => {
  const { scope, join } = await teamAt(bench, 3, { reviewers: 2 });
  const lead = await join('lead', 'admin');
  await addLabels(scope, rows(2, 'a', S));
  await revise(scope);
  await addLabels(scope, [...rows(3, 'b', U), ...rows(3, 'a', U).slice(1)]);
  expect(await createQueue(scope, { second_look: 'guideline' })).toMatchObject({ items: ['t0'] });
  await addLabels(scope, [...rows(1, 'b', S), ...rows(1, 'c', S)]);
  expect((await lead.get('/second-look')).text).toMatch('No label needs');
});

test("a later queue's reviewers are not in an earlier queue's agreement", async () => {
  const { scope, join } = await teamAt(bench, 1, { reviewers: 2 });
  await addLabels(scope, [...rows(1, 'a', S), ...rows(1, 'b', S)]);
  await createQueue(scope, { name: 'later', interactions: ['t0'], reviewers: 3 });
  await (await join('c')).post('/queues/later/review/1', { label: U, guideline: 1 });
  expect([await agreement(scope, 'q'), await agreement(scope, 'later')]).toMatchObject([
    { agreement: 1 },
    { agreement: 0 },
  ]);
});

test.each([
  ['guideline', revise, 2],
  [
    'evidence',
    (scope) =>
      addRecords(
        scope,
        range(60).map((n) => refund(`t${n}`, 'failed')),
      ),
    1,
  ],
])(
  'after a change of %s, every label and adjudication is listed and redone',
  async (cause, change, guideline) => {
    const { scope, join } = await teamAt(bench, 60, { overlap: 0.5 });
    const lead = await join('lead', 'admin');
    await addLabels(scope, [...rows(60, 'a', S), ...rows(60, 'lead', S, { adjudicated: true }).slice(57)]);
    await change(scope);
    const { html } = await lead.get('/second-look');
    const [, next] = /href="[^"]*(\/second-look[^"]*)" rel="next"/.exec(html);
    const second = await lead.get(next.replaceAll('&amp;', '&'));
    expect(new Set((html + second.html).match(/\/interactions\/t\d+/g)).size).toBe(60);
    expect(second.text.match(/Adjudicate again/g)).toHaveLength(3);

    await lead.post('/second-look', { second_look: cause });
    expect((await listProgress(scope, 'a'))[0]).toMatchObject({ size: 60, needed: 90, done: 0 });
    expect(await inForce(scope, 't59')).toMatchObject({ label: S });
    await (await join('b')).post('/queues/Queue 2/review/60', { label: U, guideline });
    expect(await inForce(scope, 't59')).toMatchObject({ label: U, disputed: false, stale: false });
    await lead.post('/disputes/completion?id=t58', { label: U, guideline, revision: 3 - guideline });
    expect((await lead.get('/second-look')).text).toMatch('has changed: 58 labels');
  },
);

test('without a first queue, as many are asked as labelled, unless the request says otherwise', async () => {
  for (const [options, needed] of [
    [{}, 3],
    [{ reviewers: 1 }, 2],
  ]) {
    const scope = await bench.project();
    await addRecords(scope, [refund('t0'), refund('t1')]);
    await addLabels(scope, [...rows(2, 'a', S), ...rows(1, 'b', S)]);
    await revise(scope);
    await createQueue(scope, { second_look: 'guideline', ...options });
    expect(await listProgress(scope, 'a')).toMatchObject([{ needed }]);
  }
});
