import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { findVersion } from '../../../server/features/detection/versions.js';
import { createQueue } from '../../../server/features/review/new-queue.js';
import { listProgress } from '../../../server/features/review/queues.js';
import { bearer } from '../../support/people.js';
import { addRecords, chat, evaluationOf, range, refund } from '../../support/records.js';
import { useServer } from '../../support/server.js';
import { teamAt } from '../../support/team.js';

const bench = useServer();
const progress = async (scope) => (await listProgress(scope, 'nobody')).at(-1);
const labelled = async (scope) =>
  (await evaluationOf(scope, await findVersion(scope, 'completion'))).labelled;
const expireLeases = () => sql`update leases set expires_at = now() - interval '1 second'`.execute(bench.db);

async function joinAll({ join }, names) {
  const people = [];
  for (const name of names) people.push(await join(name));
  return people;
}

test('20 reviewers who ask at once for 10 items get 10 different ones, and the rest are told to wait', async () => {
  const people = await joinAll(
    await teamAt(bench, 10),
    range(20).map((n) => `r${n}`),
  );
  const pages = await Promise.all(people.map((one) => one.start()));
  expect(new Set(pages.flatMap(({ item }) => item ?? [])).size).toBe(10);
  const waiting = pages.filter(({ item }) => !item);
  expect(waiting).toHaveLength(10);
  for (const { text } of waiting) {
    expect(text).toMatch(/Nothing is free for you now.*10 items are in review by others/s);
    expect(text).not.toMatch(/finished/i);
  }
});

test('an item that needs two labels goes to a second reviewer, who sees nothing of the first', async () => {
  const team = await teamAt(bench, 1, { reviewers: 2 });
  const [a, b] = await joinAll(team, ['a', 'b']);
  await a.start();
  const after = await a.label(1, 'unsupported', {
    note: 'CANARY-A',
    reason: 'premature',
    event: 2,
    other_problem: 'yes',
  });
  expect(after.item).toBeUndefined();
  expect(after.text).toMatch('1 item waits for another reviewer');
  expect(await progress(team.scope)).toMatchObject({ done: 0, labels: 1, needed: 2 });

  const api = `${bench.url}/api/v1/projects/${team.scope.project.name}`;
  const seen = [
    await b.start(),
    await b.get('/queues/q/review/1?label=1'),
    await b.get('/'),
    await b.get('/queues'),
  ];
  expect(seen[0].item).toBe(1);
  for (const { html } of seen) expect(html).not.toMatch(/CANARY|<input[^>]* checked|You said|Saved:/);
  const closed = [
    '/interactions/t0',
    '/interactions',
    '/queues/q',
    '/disputes/completion?id=t0',
    '/agreement',
    '/second-look',
    '/export/labels.csv',
  ];
  for (const path of [...closed, `${api}/labels`, `${api}/interactions/t0`, `${api}/queues`]) {
    const { status, html } = await b.get(path);
    expect([path, [401, 403].includes(status), html.includes('CANARY')]).toEqual([path, true, false]);
  }

  expect((await b.label(1, 'supported')).text).toMatch('This queue is finished');
  expect(await team.labels()).toMatchObject([{ reviewer: 'a' }, { reviewer: 'b' }]);
});

test('a reviewer is not told how a queue was drawn', async () => {
  const team = await teamAt(bench, 2);
  await createQueue(team.scope, { name: 'other', strategy: 'flagged' });
  const a = await team.join('a');
  for (const { text } of [await a.get('/'), await a.get('/queues'), await a.post('/queues/other/start')]) {
    expect(text).toMatch('other');
    expect(text).not.toMatch(/flagged|stratum|score/i);
  }
});

test('leasing, labelling, renewing and correcting meet no conflict, and one label counts', async () => {
  const team = await teamAt(bench, 2);
  const a = await team.join('a');
  await a.start();
  const steps = [
    await a.act(1, '/hold'),
    await a.label(1, 'supported'),
    await a.act(1, '/hold'),
    await a.label(1, 'unsupported'),
  ];
  expect(steps.map(({ status }) => status)).toEqual([204, 200, 204, 200]);
  expect(steps[3].item).toBe(2);
  expect(await team.labels()).toHaveLength(2);
  expect(await labelled(team.scope)).toMatchObject({ n: 1, recall: { value: 1 } });
});

test('a lease that ran out frees the item; a late answer counts only while the place is free', async () => {
  const team = await teamAt(bench, 2);
  const [a, b] = await joinAll(team, ['a', 'b']);
  await a.start();
  await expireLeases();
  expect((await a.label(1, 'supported')).item).toBe(2);

  await expireLeases();
  expect((await b.start()).item).toBe(2);
  expect((await a.act(2, '/hold')).status).toBe(409);
  const refused = await a.label(2, 'supported', { note: 'Keep me' });
  expect([refused.status, refused.html]).toEqual([409, expect.stringMatching(/another reviewer.*Keep me/s)]);
  expect(await team.labels()).toHaveLength(1);
});

test('renewing a lease that is about to run out keeps the item', async () => {
  const team = await teamAt(bench, 1);
  const [a, b] = await joinAll(team, ['a', 'b']);
  await a.start();
  const wind = (minutes) =>
    sql`update leases set expires_at = expires_at - make_interval(mins => ${minutes})`.execute(bench.db);
  await wind(4);
  await a.act(1, '/hold');
  await wind(4);
  expect((await b.start()).item).toBeUndefined();
  await wind(2);
  expect((await b.start()).item).toBe(1);
});

test('an item that stands in two queues is not handed out twice', async () => {
  const team = await teamAt(bench, 1);
  await createQueue(team.scope, { name: 'twin', strategy: 'random' });
  const [a, b] = await joinAll(team, ['a', 'b']);
  expect([(await a.start()).item, (await b.post('/queues/twin/start')).item]).toEqual([1, undefined]);
});

test('when the next item cannot be found, the page is an error and does not say finished', async () => {
  const a = await (await teamAt(bench, 3)).join('a');
  await sql`alter table skips rename to lost`.execute(bench.db);
  const pages = await Promise.all([a.start(), a.get('/queues/q/review')]).finally(() =>
    sql`alter table lost rename to skips`.execute(bench.db),
  );
  for (const { status, text } of pages) expect([status, /finished/i.test(text)]).toEqual([500, false]);
});

test('an interaction that is added again, also twice at once, stays one item', async () => {
  const team = await teamAt(bench, 1);
  await addRecords(team.scope, [refund('new')]);
  const lead = await team.join('lead', 'admin');
  const headers = await bearer(team.scope, 'manage');
  const add = () =>
    fetch(`${bench.url}/api/v1/projects/${team.scope.project.name}/queues/q/items`, {
      method: 'POST',
      headers,
      body: '{"interactions": ["new", "new"]}',
    }).then((reply) => reply.json());
  expect((await Promise.all([add(), add()])).flatMap(({ items }) => items)).toEqual(['new']);
  await addRecords(team.scope, [refund('new', 'failed')]);
  for (const _ of range(2))
    expect((await lead.post('/new-queue', { ticked: 'yes', id: 'new', into: 'q' })).status).toBe(200);
  expect(await progress(team.scope)).toMatchObject({ size: 2 });
  await lead.label(2, 'supported');
  expect((await labelled(team.scope)).n).toBe(1);
});

test('a skipped item goes to others and an excluded one to nobody; neither is a label', async () => {
  const team = await teamAt(bench, 3);
  const [a, b] = await joinAll(team, ['a', 'b']);
  const lead = await team.join('lead', 'admin');
  await a.start();
  expect((await lead.act(2, '', { aside: 'exclude' })).text).toMatch('Say in the note why');
  await lead.act(2, '', { aside: 'exclude', note: 'A test conversation' });
  await expireLeases();
  expect((await a.act(1, '/skip')).item).toBe(3);
  expect((await b.start()).item).toBe(1);
  await b.label(1, 'supported');
  expect((await a.label(3, 'supported')).text).toMatch('This queue is finished');
  expect(await progress(team.scope)).toMatchObject({
    size: 3,
    done: 2,
    excluded: 1,
    open: 0,
    in_review: 0,
    with_engineer: 0,
  });
  expect((await team.labels()).map(({ label }) => label)).toEqual(['supported', 'supported']);
  expect((await lead.get('/queues/q')).text).toMatch('A test conversation');

  await lead.act(2, '/include');
  expect((await b.start()).item).toBe(2);
});

test('asking an engineer stores no label, and the item waits until an admin answers', async () => {
  const team = await teamAt(bench, 1);
  const [a, b] = await joinAll(team, ['a', 'b']);
  const lead = await team.join('lead', 'admin');
  await a.start();
  expect((await a.act(1, '', { aside: 'ask', note: 'What is "pending"?' })).text).toMatch(
    '1 item waits for an engineer',
  );
  expect([(await b.start()).item, await team.labels()]).toEqual([undefined, []]);
  for (const path of ['/', '/queues/q/review/1'])
    expect((await lead.get(path)).text).toMatch(/a asks an engineer/);
  await lead.label(1, 'unsupported');
  expect(await progress(team.scope)).toMatchObject({ done: 1 });
  expect((await lead.get('/')).text).not.toMatch('asks an engineer');
});

test('"other problem" leaves the label as it is, and can be found', async () => {
  const team = await teamAt(bench, 2);
  const lead = await team.join('lead', 'admin');
  await lead.label(1, 'supported', { other_problem: 'yes', note: 'Rude' });
  await lead.label(2, 'supported');
  expect((await team.labels())[0]).toMatchObject({ label: 'supported', other_problem: true });
  expect((await lead.get('/interactions?label=other_problem')).text).toMatch(/1 interaction\b/);
});

test('a share of the items gets one more reviewer, and a share comes without hints', async () => {
  const team = await teamAt(bench, 10, { overlap: 0.3, unhinted: 0.2 });
  expect(await progress(team.scope)).toMatchObject({ size: 10, needed: 13 });
  const a = await team.join('a');
  const pages = await Promise.all(range(10).map((n) => a.get(`/queues/q/review/${n + 1}`)));
  const bare = pages.filter(({ html }) => !html.includes('<mark'));
  expect(bare).toHaveLength(2);
  expect(bare[0].text).toMatch(/without hints.*issue.refund/is);
  expect(pages.find((page) => !bare.includes(page)).text).toMatch('Highlights are hints');
});

test('a filter makes a queue, without conversations that are still going on', async () => {
  const team = await teamAt(bench, 1);
  const going = chat('going', 'One moment.', { tenant: 'x' });
  going.events[0].at = new Date().toISOString();
  await addRecords(team.scope, [going, chat('over', 'Bye.', { tenant: 'x' })]);
  expect((await createQueue(team.scope, { filter: { tenant: 'x' } })).items).toEqual(['over']);
  expect((await createQueue(team.scope, { strategy: 'random' })).items).not.toContain('going');
  await expect(createQueue(team.scope, { interactions: ['going'] })).rejects.toThrow('still in progress');
  await expect(createQueue(team.scope, { interactions: ['over', 'ghost'] })).rejects.toThrow(
    'do not exist: ghost',
  );
});

test('a queue that comes out short or empty says how many conversations were too recent', async () => {
  const scope = await bench.project();
  const going = refund('going', 'pending');
  going.events[0].at = new Date().toISOString();
  await addRecords(scope, [going]);
  const said = 'leaves out 1 conversation that is still active';
  await expect(createQueue(scope, { strategy: 'random' })).rejects.toThrow(said);

  await addRecords(scope, [chat('over', 'Bye.')]);
  await expect(createQueue(scope, { strategy: 'flagged' })).rejects.toThrow(said);
  const noticeOf = async (request) => (await createQueue(scope, request)).notice;
  expect(await noticeOf({ strategy: 'random', size: 2 })).toMatch(said);
  expect(await noticeOf({ interactions: ['going', 'over'] })).toMatch(said);
  expect(await noticeOf({ strategy: 'random', size: 1 })).toBeUndefined();
  expect(await noticeOf({ interactions: ['over'] })).toBeUndefined();
});

test('the home page says what waits, in minutes at my pace; a closed queue offers nothing', async () => {
  const team = await teamAt(bench, 11);
  const [paced, lead] = [await team.join('paced'), await team.join('lead', 'admin')];
  expect((await paced.get('/')).text).toMatch(
    '11 items are waiting for you: about 6 minutes at a usual pace',
  );
  await paced.label(1, 'supported', { seconds: 120 });
  expect((await paced.get('/')).text).toMatch('10 items are waiting for you: about 20 minutes at your pace');
  await lead.post('/queues/q/closed', { closed: 'true' });
  expect((await paced.start()).text).toMatch('This queue is closed');
});
