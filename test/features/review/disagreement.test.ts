import { expect, test } from 'vitest';
import { findVersion } from '../../../server/features/detection/versions.js';
import { agreementOf, performanceOf } from '../../../server/features/review/agreement.js';
import { createQueue } from '../../../server/features/review/new-queue.js';
import { findQueue, listProgress } from '../../../server/features/review/queues.js';
import { bearer } from '../../support/people.js';
import { addLabels, addRecords, evaluationOf, range, refund } from '../../support/records.js';
import { useServer } from '../../support/server.js';
import { reviewerAt, teamAt } from '../../support/team.js';

const bench = useServer();
const measured = async (scope) => evaluationOf(scope, await findVersion(scope, 'completion'));

/** Two reviewers label the items with their lists of answers. */
async function labelledBy(first, second) {
  const team = await teamAt(bench, first.length, { reviewers: 2 });
  const people = [await team.join('first-reviewer'), await team.join('second-reviewer')];
  for (const [who, answers] of [first, second].entries()) {
    for (const [at, label] of answers.entries())
      await people[who].label(at + 1, label, { note: `Note ${who}`, seconds: 10 + who });
  }
  const lead = await team.join('lead', 'admin');
  const adjudicate = (by, id, label, fields = {}) =>
    by.post(`/disputes/completion?id=${id}`, { label, guideline: 1, revision: 1, ...fields });
  return { ...team, people, lead, adjudicate };
}

test('one disagreement among many is not rounded away', async () => {
  const scope = await bench.project();
  await addRecords(
    scope,
    range(250).map((n) => refund(`t${n}`)),
  );
  const rows = range(250).flatMap((n) => [`t${n},supported,first`, `t${n},${n ? '' : 'un'}supported,second`]);
  await addLabels(scope, ['interaction,label,reviewer', ...rows].join('\n'));
  const lead = await reviewerAt(bench.url, scope, 'lead', 'admin');
  expect((await lead.get('/agreement')).text).toContain('99.6% of 250 items alike');
});

test('with one class only, raw agreement is 100% and kappa is undefined', async () => {
  const five = range(5).map(() => 'supported');
  const { scope, lead } = await labelledBy(five, five);
  expect((await lead.get('/agreement')).text).toMatch('100% of 5 items alike · kappa undefined: one class');
  const reply = await fetch(`${bench.url}/api/v1/projects/${scope.project.name}/agreement`, {
    headers: await bearer(scope, 'read'),
  });
  expect(await reply.json()).toMatchObject({ alpha: null, pairs: [{ n: 5, agreement: 1, kappa: null }] });
});

test('each cell of the confusion table leads to its items, and adjudicating leaves agreement as it was', async () => {
  const [S, U] = ['supported', 'unsupported'];
  const { scope, lead, adjudicate } = await labelledBy([S, S, U, U], [S, U, U, U]);
  // Observed 3/4 and by chance 1/2 give kappa 1/2. Alpha is 1 - 7 * 2 / (2 * 3 * 5).
  const expected = { alpha: expect.closeTo(8 / 15), pairs: [{ n: 4, agreement: 0.75, kappa: 0.5 }] };
  expect(await agreementOf(scope, 'completion', await findQueue(scope, 'q'))).toMatchObject(expected);
  const { html } = await lead.get('/agreement?queue=q');
  const [, link] = /href="[^"]*(\/agreement\/items[^"]*by_a=supported&amp;by_b=unsupported)"/.exec(html);
  expect((await lead.get(link.replaceAll('&amp;', '&'))).text.match(/\bt\d\b/g)).toEqual(['t1']);
  await adjudicate(lead, 't1', U);
  expect(await agreementOf(scope, 'completion')).toMatchObject(expected);
});

test('anonymous adjudication shows both labels and no name, and the audit log keeps both', async () => {
  const { lead, adjudicate } = await labelledBy(['supported'], ['unsupported']);
  expect((await lead.get('/disputes/completion')).text).toMatch(/first-reviewer.*second-reviewer/s);
  await lead.post('/disputes/completion/names', { anonymous: 'true' });
  const page = await lead.get('/disputes/completion');
  expect(page.text).toMatch(/Supported.*Note 0.*Unsupported.*Note 1/s);
  for (const { html } of [page, await lead.get('/disputes')])
    expect(html).not.toMatch(/-reviewer|reviewer_id/);
  await adjudicate(lead, 't0', 'unsupported');
  expect((await lead.get('/audit')).text).toMatch('first-reviewer: supported, second-reviewer: unsupported');
});

test('a dispute counts as insufficient evidence until it is adjudicated; two admins cannot both adjudicate it', async () => {
  const { scope, lead, adjudicate, join, labels } = await labelledBy(['supported'], ['unsupported']);
  const row = async () => (await measured(scope)).labelled.table.unsupported;
  expect(await row()).toMatchObject({ insufficient_evidence: 1 });
  const other = await join('other-lead', 'admin');
  const replies = await Promise.all([lead, other].map((by) => adjudicate(by, 't0', 'unsupported')));
  expect(replies.map(({ status }) => status).sort((a, b) => a - b)).toEqual([200, 409]);
  expect([await row(), (await labels()).length]).toMatchObject([
    { unsupported: 1, insufficient_evidence: 0 },
    3,
  ]);

  const won = replies.findIndex(({ status }) => status === 200);
  const [, label] = /name="label" value="(\d+)"/.exec(replies[won].html);
  expect((await [lead, other][won].post('/disputes/completion/undo', { label })).text).toMatch(
    '1 to adjudicate',
  );
});

test('adjudicated items are mixed in unmarked, score each reviewer, and change no label in force', async () => {
  const { scope, lead, adjudicate, join } = await labelledBy(
    ['supported', 'supported'],
    ['unsupported', 'unsupported'],
  );
  for (const id of ['t0', 't1']) await adjudicate(lead, id, 'unsupported');
  await addRecords(scope, [refund('x'), refund('y')]);
  await expect(createQueue(scope, { interactions: ['x'], known: 3 })).rejects.toThrow('Only 2 other items');
  await createQueue(scope, { name: 'next', interactions: ['x', 'y'], known: 2 });

  const newcomer = await join('newcomer');
  for (let page = await newcomer.post('/queues/next/start'); page.item;) {
    expect(page.text).not.toMatch(/adjudicated|known|Note \d|needs no label/i);
    const label = /\bt0\b/.test(page.text) ? 'unsupported' : 'supported';
    page = await newcomer.post(`/queues/next/review/${page.item}`, { label, guideline: 1, seconds: 8 });
  }
  expect(await performanceOf(scope, 'completion', await findQueue(scope, 'next'))).toEqual([
    { reviewer: 'newcomer', labels: 4, seconds: 8, known: 2, right: 1 },
  ]);
  expect((await listProgress(scope, 'newcomer'))[0]).toMatchObject({ size: 2, done: 2 });
  expect((await measured(scope)).labelled.table.unsupported.unsupported).toBe(2);
});
