import { expect, test } from 'vitest';
import { liveVersions } from '../../../server/features/detection/live-versions.js';
import { GROUPINGS } from '../../../server/features/detection/rates.js';
import { runDetector } from '../../../server/features/detection/run.js';
import { filterSchema } from '../../../server/features/interactions/filter.js';
import { inspectInteraction } from '../../../server/features/interactions/inspect.js';
import { listInteractions } from '../../../server/features/interactions/listing.js';
import { loadMonitor } from '../../../server/features/monitoring/monitor.js';
import { eraseInteractions } from '../../../server/features/privacy/erasure.js';
import { DEMO_END, demoCases } from '../../../server/features/projects/demo-cases.js';
import { lostResult, noCall, on, rateRows } from '../../support/monitoring.js';
import { addRecords, addScores, chat, range, refund } from '../../support/records.js';
import { useServer } from '../../support/server.js';

const bench = useServer();

const twoClaims = refund('both', 'completed', on('02', { release: 'r2', tenant: 'a' }));
twoClaims.events.push({ type: 'message', role: 'assistant', text: 'I have cancelled your subscription.' });

/** Six claims: three unsupported, and one undecided. */
const TRAFFIC = [
  refund('good', 'completed', on('01', { release: 'r1', tenant: 'a' })),
  refund('early', 'pending', on('01', { release: 'r1', tenant: 'b' })),
  lostResult('lost', on('02', { release: 'r2', tenant: 'a' })),
  twoClaims,
  noCall('idle', on('03')),
];

async function withTraffic() {
  const scope = await bench.project();
  await addRecords(scope, TRAFFIC);
  return scope;
}

async function everyRate(scope) {
  const all = [];
  for (const by of [undefined, ...GROUPINGS]) all.push(await rateRows(scope, by));
  return all;
}

test('rates count claims, in all and by day, release, tool and tenant', async () => {
  // prettier-ignore
  expect(await everyRate(await withTraffic())).toEqual([
    [['all', 6, 3 / 6, 5 / 6]],
    [['2026-03-01', 2, 1 / 2, 1], ['2026-03-02', 3, 1 / 3, 2 / 3], ['2026-03-03', 1, 1, 1]],
    [['r1', 2, 1 / 2, 1], ['r2', 3, 1 / 3, 2 / 3], [null, 1, 1, 1]],
    [['issue_refund', 4, 1 / 4, 3 / 4], [null, 2, 1, 1]],
    [['a', 4, 1 / 4, 3 / 4], ['b', 1, 1, 1], [null, 1, 1, 1]],
  ]);
});

test('doubling the unrelated chat leaves the rates unchanged', async () => {
  const scope = await withTraffic();
  const smallTalk = (batch) =>
    range(20).map((n) =>
      chat(`chat-${batch}-${n}`, undefined, on(`0${(n % 5) + 1}`, { release: `r${n % 4}` })),
    );
  const before = await everyRate(scope);
  await addRecords(scope, smallTalk(1));
  expect(await everyRate(scope)).toEqual(before);

  const aside = [
    { type: 'message', role: 'user', text: 'When do you open?' },
    { type: 'message', role: 'assistant', text: 'We open at nine.' },
  ];
  const chattier = TRAFFIC.map((record) => ({ ...record, events: [...aside, ...record.events, ...aside] }));
  expect(await addRecords(scope, [...smallTalk(2), ...chattier])).toMatchObject({ created: 20, updated: 5 });
  expect(await everyRate(scope)).toEqual(before);
});

test('only the current revision counts, and an alias does not', async () => {
  const scope = await bench.project();
  await addRecords(scope, [lostResult('late'), refund('trace', 'failed')]);
  await addRecords(scope, [refund('late')]);
  expect(await rateRows(scope)).toEqual([['all', 2, 0.5, 1]]);
  const named = (id) =>
    bench.db
      .selectFrom('interactions')
      .select('id')
      .where('project_id', '=', scope.project.id)
      .where('external_id', '=', id);
  await bench.db
    .updateTable('interactions')
    .set({ merged_into: named('late') })
    .where('id', '=', named('trace'))
    .execute();
  expect(await rateRows(scope)).toEqual([['all', 1, 0, 1]]);
});

test('erasure and expiry leave the rates as they were', async () => {
  const scope = await withTraffic();
  const before = await everyRate(scope);
  await eraseInteractions(scope, ['good', 'early']);
  await eraseInteractions(scope, ['lost', 'both', 'idle'], { expired: true });
  expect(await everyRate(scope)).toEqual(before);
});

test('with no claim, neither rate is defined', async () => {
  const scope = await bench.project();
  await addRecords(scope, [chat('hello')]);
  expect(await everyRate(scope)).toEqual([[['all', 0, null, null]], [], [], [], []]);
});

test('an outside result is one claim, unless it says that there is none', async () => {
  const scope = await withTraffic();
  const verdicts = {
    good: 'no_claim',
    early: 'unsupported',
    lost: 'insufficient_evidence',
    both: 'supported',
  };
  await addScores(
    scope,
    'judge',
    Object.entries(verdicts).map(([interaction, verdict]) => ({ interaction, verdict })),
  );
  expect(await rateRows(scope, 'tool', {}, 'judge')).toEqual([[null, 3, 1 / 3, (2 / 3) * (4 / 5)]]);
});

test('interactions without a result are reported and lower the coverage, in the API and on the page', async () => {
  const scope = await withTraffic();
  await addScores(scope, 'judge', [{ interaction: 'good', verdict: 'supported' }]);
  const get = (path) => fetch(`${bench.url}${path.replace('*', `projects/${scope.project.name}`)}`);
  const rows = async (query = '') =>
    (await (await get(`/api/v1/*/rates/judge?${query}`)).json()).map(Object.values);
  expect(await rows()).toEqual([['all', 1, 0, 1 / 5, 4]]);
  expect(await rows('by=tool')).toEqual([[null, 1, 0, 1 / 5, 4]]);
  expect(await rows('by=release')).toEqual([
    ['r1', 1, 0, 1 / 2, 1],
    ['r2', 0, null, null, 2],
    [null, 0, null, null, 1],
  ]);
  expect(await (await get('/*/monitor?detector=judge')).text()).toMatch(
    /no result for 4 of the 5 interactions.*Evidence coverage.*?20\.0%/s,
  );
});

test('a tool name that Postgres cannot hold, or that looks like an array, is still counted', async () => {
  const [scope, record] = [await bench.project(), refund('odd', 'failed')];
  record.events[1].name = 'issue_refund\0 {"NULL",\\}\ud800';
  await addRecords(scope, [record]);
  expect(await rateRows(scope, 'tool')).toEqual([['issue_refund\uFFFD {"NULL",\\}\uFFFD', 1, 1, 1]]);
});

test('the API narrows rates to a span, whose end is left out', async () => {
  const { project } = await withTraffic();
  const get = (query) => fetch(`${bench.url}/api/v1/projects/${project.name}/rates/completion?${query}`);
  expect(await (await get('by=release&from=2026-03-02T10:00Z&to=2026-03-03T10:00Z')).json()).toEqual([
    { group: 'r2', claims: 3, unsupported_rate: 1 / 3, evidence_coverage: 2 / 3, unjudged: 0 },
  ]);
  expect((await (await get('from=yesterday')).json()).error.message).toContain('from: expected an ISO 8601');
});

test.each([
  [{ claim: 'any', from: '2026-03-02', to: '2026-03-03' }, ['both', 'lost']],
  [{ claim: 'undecided' }, ['lost']],
  [{ claim: 'unsupported', claim_tool: 'issue_refund' }, ['early']],
  [{ claim: 'unsupported', without: 'claim_tool' }, ['both', 'idle']],
  [{ claim: 'any', without: 'release' }, ['idle']],
])('the list opens the interactions behind a rate: %j', async (filter, ids) => {
  const { interactions } = await listInteractions(await withTraffic(), filterSchema.parse(filter));
  expect(interactions.map(({ id }) => id).sort()).toEqual(ids);
});

test("the mean trust is the mean of the interactions' own scores", async () => {
  const scope = await bench.project();
  const records = demoCases(DEMO_END).flatMap(({ interaction }, n) => (n % 5 ? [] : interaction));
  await addRecords(scope, records);
  for (const version of await liveVersions(scope)) await runDetector(scope, version);
  const span = { from: new Date('2026-11-30'), to: new Date('2026-12-07') };
  const scores = [];
  for (const interaction of records) {
    const at = new Date(interaction.started_at);
    if (at >= span.from && at < span.to)
      scores.push((await inspectInteraction(scope, interaction.id)).trust.score);
  }
  const scored = scores.filter((score) => score !== null);
  expect(new Set(scored).size).toBeGreaterThan(2);
  expect((await loadMonitor(scope, { period: 'week', until: '2026-12-06' })).trust).toEqual({
    mean: expect.closeTo(scored.reduce((sum, score) => sum + score) / scored.length, 8),
    scored: scored.length,
    flagged: scored.filter((score) => score < 100).length,
  });
});
