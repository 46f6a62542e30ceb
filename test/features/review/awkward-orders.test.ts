import { expect, test } from 'vitest';
import { COMMAND_LINE } from '../../../server/core/access.js';
import { setActive, setRole } from '../../../server/features/accounts/people.js';
import { findQuestion } from '../../../server/features/detection/questions.js';
import { agreementOf } from '../../../server/features/review/agreement.js';
import { createQueue, extendQueue } from '../../../server/features/review/new-queue.js';
import { findQueue, listItems, listProgress, listReferrals } from '../../../server/features/review/queues.js';
import { listSecondLooks } from '../../../server/features/review/second-look.js';
import { member } from '../../support/people.js';
import { addLabels, addRecords, range, refund } from '../../support/records.js';
import { useServer } from '../../support/server.js';
import { teamAt } from '../../support/team.js';

const bench = useServer();
const ask = (who, item) => who.act(item, '', { aside: 'ask', note: 'What is "pending"?' });
const adjudicate = (who, id) =>
  who.post('/disputes/completion', { id, revision: 1, label: 'unsupported', guideline: 1 });

test('whoever asked an engineer does not get the item again, and another reviewer does', async () => {
  const { join } = await teamAt(bench, 1, { reviewers: 2 });
  const [a, b, lead] = [await join('a'), await join('b'), await join('lead', 'admin')];
  await ask(a, 1);
  await lead.label(1, 'unsupported');
  expect((await a.start()).text).toMatch('1 item waits for another reviewer');
  expect((await b.start()).item).toBe(1);
});

test('an engineer who has labelled the item answers by repeating that, and can adjudicate it', async () => {
  const { join, scope, labels } = await teamAt(bench, 1, { reviewers: 2 });
  const [a, lead] = [await join('a'), await join('lead', 'admin')];
  await lead.label(1, 'unsupported');
  await ask(a, 1);
  expect((await lead.get('/queues/q/review/1')).text).toMatch(/adjudicate it.*What is/s);
  await lead.label(1, 'unsupported');
  expect([await listReferrals(scope), (await labels()).length]).toEqual([[], 1]);
  await adjudicate(lead, 't0');
  expect((await a.start()).text).toMatch('This queue is finished');
});

test('an engineer reads the question on an item that is done, and only under the question asked', async () => {
  const { join, scope } = await teamAt(bench, 1);
  const [a, lead] = [await join('a'), await join('lead', 'admin')];
  await createQueue(scope, { name: 'other', interactions: ['t0'], question: 'loop' });
  await ask(a, 1);
  await addLabels(scope, [{ interaction: 't0', label: 'supported', reviewer: 'imported' }]);
  expect((await lead.get('/queues/q/review/1')).text).toMatch('What is');
  expect((await lead.get('/queues/other/review/1')).text).not.toMatch('What is');
  expect((await a.get('/queues/q/review/1')).text).not.toMatch('What is');
});

test('a closed queue says so on its items, refuses every answer and undo, and keeps its items from nobody', async () => {
  const { join, scope, labels } = await teamAt(bench, 2);
  const [a, b, lead] = [await join('a'), await join('b'), await join('lead', 'admin')];
  await createQueue(scope, { name: 'other', interactions: ['t1'] });
  const [, label] = /name="label" value="(\d+)"/.exec((await a.label(1, 'supported')).html);
  await lead.post('/queues/q/closed', { closed: 'true' });
  for (const path of ['', '/1', '/2']) {
    const { text, html } = await a.get(`/queues/q/review${path}`);
    expect(text).toMatch('This queue is closed');
    expect(html).not.toMatch('id="answer"');
  }
  for (const refused of [
    await a.label(1, 'unsupported'),
    await a.label(2, 'supported', { extra: 'yes' }),
    await a.act(1, '/undo', { label }),
    await a.act(2, '/hold'),
    await ask(a, 2),
  ])
    expect(refused).toMatchObject({ status: 409, text: expect.stringContaining('This queue is closed') });
  expect(await labels()).toMatchObject([{ label: 'supported', retracted_at: null }]);
  expect((await b.post('/queues/other/start')).item).toBe(1);
  await expect(extendQueue(scope, await findQueue(scope, 'q'), { interactions: ['t0'] })).rejects.toThrow(
    'is closed',
  );
});

test('an engineer can still answer a question in a closed queue, whose progress counts models too', async () => {
  const { join, scope } = await teamAt(bench, 2);
  const [a, lead] = [await join('a'), await join('lead', 'admin')];
  await ask(a, 1);
  await addLabels(scope, [{ interaction: 't1', label: 'supported' }], { source: 'model' });
  expect((await lead.post('/queues/q/closed', { closed: 'true' })).text).toMatch('1 of 2 model-labelled');
  expect((await lead.label(1, 'unsupported')).text).toMatch('1 of 2 labelled, 1 model-labelled');
  expect(await listReferrals(scope)).toEqual([]);
});

test('an adjudicated item says so without its label, and refuses a change with the note kept', async () => {
  const { join, labels } = await teamAt(bench, 1);
  const [a, lead] = [await join('a'), await join('lead', 'admin')];
  await a.label(1, 'supported');
  await adjudicate(lead, 't0');
  const { text } = await a.get('/queues/q/review/1');
  expect(text).toMatch(/has been adjudicated.*You said: Supported/s);
  expect(text).not.toMatch(/unsupported|Adjudicate it/i);
  const refused = await a.label(1, 'insufficient_evidence', { note: 'Keep me' });
  expect([refused.status, refused.text]).toEqual([409, expect.stringMatching(/adjudicated.*Keep me/s)]);
  expect(await labels()).toHaveLength(2);
});

test('a label from a page with an older guideline says so, and the next item shows the change once', async () => {
  const { join, scope, labels } = await teamAt(bench, 3);
  const a = await join('a');
  const { guideline } = await findQuestion(scope, 'completion');
  const lead = await join('lead', 'admin');
  const reasons = guideline.reasons
    .filter(({ label }) => label === 'unsupported')
    .map(({ name, text }) => `${name}: ${text}`);
  await lead.post('/questions/completion/edit', {
    base: 1,
    prompt: guideline.prompt,
    ...guideline.outcomes,
    reasons: reasons.join('\n'),
    body: 'Pending is fine.',
  });
  expect((await a.label(1, 'unsupported')).text).toMatch(
    /Saved: Unsupported, under guideline 1, which has changed.*since your last label.*Pending is fine/s,
  );
  expect((await a.label(2, 'supported', { guideline: 2 })).text).not.toMatch('has changed');
  expect((await labels()).map(({ guideline_version }) => guideline_version)).toEqual([1, 2]);
});

test('without scripts, undoing a question, an exclusion or an adjudication brings its note back', async () => {
  const { join } = await teamAt(bench, 1);
  const [a, lead] = [await join('a'), await join('lead', 'admin')];
  const kept = /<textarea[^>]*>Keep me</;
  for (const kind of ['ask', 'exclude']) {
    await a.act(1, '', { aside: kind, note: 'Keep me' });
    expect((await a.act(1, '/undo', { kind })).html).toMatch(kept);
  }
  await a.label(1, 'supported');
  const ruling = { id: 't0', revision: 1, label: 'unsupported', guideline: 1, note: 'Keep me' };
  const [, label] = /name="label" value="(\d+)"/.exec((await lead.post('/disputes/completion', ruling)).html);
  expect((await lead.post('/disputes/completion/undo', { label })).html).toMatch(kept);
});

test('a newcomer who came by a link to an item is led to the practice, not back to the start button', async () => {
  const { scope, join } = await teamAt(bench, 2);
  const { base } = await join('a');
  const { headers } = await member(scope, 'newcomer');
  const post = (path) => fetch(`${base}/queues/q/${path}`, { method: 'POST', headers });
  await post('review/1/skip');
  expect((await post('start')).url).toBe(`${base}/practice`);
});

test("items that are added one at a time get the queue's shares of second reviewers and of hints", async () => {
  const { scope } = await teamAt(bench, 1, { reviewers: 2, overlap: 0.25, unhinted: 0.5 });
  const ids = range(7).map((n) => `later${n}`);
  await addRecords(
    scope,
    ids.map((id) => refund(id)),
  );
  const queue = await findQueue(scope, 'q');
  for (const id of ids) await extendQueue(scope, queue, { interactions: ['t0', id] });
  const items = await listItems(scope, 'nobody', queue, 1);
  expect(items.map(({ needed }) => needed).sort((a, b) => a - b)).toEqual([2, 2, 2, 2, 2, 2, 3, 3]);
  expect(items.filter(({ hints }) => !hints)).toHaveLength(4);
});

test('an adjudicated item is mixed in only as it stands now, and stays out of the agreement', async () => {
  const { scope, join } = await teamAt(bench, 2);
  const lead = await join('lead', 'admin');
  for (const id of ['t0', 't1']) await adjudicate(lead, id);
  await addRecords(scope, [refund('t1', 'failed')]);
  const wanted = { name: 'next', interactions: ['t1'], reviewers: 2 };
  await expect(createQueue(scope, { ...wanted, known: 2 })).rejects.toThrow('Only 1 other item');
  await createQueue(scope, { ...wanted, known: 1 });
  for (const [name, first] of [
    ['a', 'supported'],
    ['b', 'unsupported'],
  ]) {
    const one = await join(name);
    await one.post('/queues/next/review/1', { label: first, guideline: 1 });
    await one.post('/queues/next/review/2', { label: 'unsupported', guideline: 1 });
  }
  expect((await listProgress(scope, 'a'))[0]).toMatchObject({ size: 1, done: 1 });
  expect(await agreementOf(scope, 'completion', await findQueue(scope, 'next'))).toMatchObject({
    n: 1,
    agreement: 1,
  });
});

test('a request that names two sources is refused', async () => {
  const { scope } = await teamAt(bench, 1);
  await expect(createQueue(scope, { second_look: 'guideline', interactions: ['t0'] })).rejects.toThrow(
    'Give only one',
  );
});

test('an item comes free when its reviewer is deactivated or made a viewer, and only then', async () => {
  const { join, scope } = await teamAt(bench, 3);
  for (const name of ['stays', 'leaves', 'watches']) await (await join(name)).start();
  await setRole(scope, COMMAND_LINE, 'stays', 'admin');
  await setActive(scope, COMMAND_LINE, 'leaves', false);
  await setRole(scope, COMMAND_LINE, 'watches', 'viewer');
  const items = await listItems(scope, 'nobody', await findQueue(scope, 'q'), 1);
  expect(items.map(({ state }) => state)).toEqual(['in_review', 'open', 'open']);
});

test('without scripts, an exclusion that lacks its reason can be given one on the error page', async () => {
  const a = await (await teamAt(bench, 1)).join('a');
  expect((await a.act(1, '', { aside: 'exclude', note: '' })).html).toMatch(
    /name="aside".*<textarea name="note"/s,
  );
});

test('a queue that is made for others holds no item for its maker', async () => {
  const { join, scope } = await teamAt(bench, 1);
  const lead = await join('lead', 'admin');
  await lead.post('/queues', { name: 'theirs', strategy: 'random', for_others: 'yes' });
  expect((await listProgress(scope, 'a'))[0]).toMatchObject({ name: 'theirs', waiting: 1 });
});

test('the only account of a project looks again itself, and not at what is excluded', async () => {
  const { join, scope } = await teamAt(bench, 2, { reviewers: 2 });
  const [owner, leaver] = [await join('owner'), await join('leaver')];
  const seen = {
    label: 'supported',
    guideline: 1,
    revision: 1,
    question: 'completion',
    shown: 'completion@1',
  };
  for (const id of ['t0', 't1']) await owner.post(`/interactions/${id}`, seen);
  await leaver.act(2, '', { aside: 'exclude', note: 'A test' });
  await setActive(scope, COMMAND_LINE, 'leaver', false);
  const { groups } = await listSecondLooks(scope, await findQuestion(scope, 'completion'));
  expect(groups).toMatchObject([{ cause: 'verdict_shown', queueable: 1 }]);
  await createQueue(scope, { name: 'again', second_look: 'verdict_shown' });
  expect((await owner.post('/queues/again/start')).item).toBe(1);
});

test("models' agreement is not passed off as the team's", async () => {
  const { join, scope } = await teamAt(bench, 30);
  const labels = range(30).map((n) => ({ interaction: `t${n}`, label: n % 2 ? 'supported' : 'unsupported' }));
  for (const reviewer of ['m1', 'm2']) await addLabels(scope, labels, { reviewer, source: 'model' });
  const { text } = await (await join('v', 'viewer')).get('/agreement');
  expect(text).toMatch(/By queue.*with models/s);
  expect(text).not.toMatch('relied on');
});
