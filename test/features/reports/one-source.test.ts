// A page, its report and the commands lead with the same figures.
import { beforeAll, expect, test } from 'vitest';
import { comparisonSummary, evaluationSummary } from '../../../server/features/evaluation/ci-summary.js';
import { compare } from '../../../server/features/evaluation/evaluate.js';
import { printedEvaluation } from '../../../server/features/evaluation/printed-figures.js';
import { verifyReport } from '../../../server/features/reports/verify.js';
import { addScores, evaluationOf, file } from '../../support/records.js';
import { useServer } from '../../support/server.js';
import { judged, traffic } from '../../support/traffic.js';
import { visitor } from '../../support/visitor.js';

const bench = useServer();
const ROWS = traffic(300, { failing: 0.25, skill: 2 });
const all = (text, pattern) => [...text.matchAll(pattern)].map(([, found]) => found);

async function sampled(request) {
  const { scope, judge, draw, label } = await judged(await bench.project(), ROWS);
  await label(await draw(request));
  await label(ROWS.slice(0, 20).map(({ interaction }) => interaction));
  const scores = ROWS.map(({ interaction, score }) => ({ interaction, score: Math.min(1, 1.5 * score) }));
  return { scope, judge, eager: await addScores(scope, 'eager', scores) };
}

const worlds = {};
beforeAll(async () => {
  worlds.stratified = await sampled({ size: 70 });
  worlds.flagged = await sampled({ strategy: 'flagged', size: 15 });
});

/** The conclusion, the large numbers, and the basis of the curve. */
const leadOf = (html) => ({
  conclusion: all(html, /class="lead"[^>]*>([^<]+)/g),
  numbers: all(html, /<p class="number">(.*?)<\/p>/g),
  curve: all(html, /Precision against recall[^]*?class="badge">([^<]+)/g),
});

test.each([
  ['stratified', 'evaluate?detector=judge', 'all traffic'],
  [
    'stratified',
    'evaluate?detector=judge&basis=labelled&threshold=0.315&miss_cost=2&min_precision=0.5',
    'labelled set',
  ],
  ['stratified', 'compare?a=eager&b=judge', 'all traffic'],
  ['stratified', 'compare?a=eager&b=judge&basis=labelled', 'labelled set'],
  ['flagged', 'evaluate?detector=judge', 'all traffic'],
])('after a %s draw, the report made from %s leads with the %s', async (world, address, basis) => {
  const [client, at] = [visitor(bench.url), `/projects/${worlds[world].scope.project.name}`];
  const { text: page } = await client.get(`${at}/${address}`);
  const [form] = /<form[^>]*\/reports"[^]*?<\/form>/.exec(page);
  const fields = [...form.matchAll(/name="(\w+)" value="([^"]+)"/g)].map(([, ...field]) => field);
  const { location } = await client.post(`${at}/reports`, fields);
  const read = async (format) => (await client.get(location + format)).text;

  const shown = leadOf(page);
  expect(shown.numbers.length).toBe(address.startsWith('compare') ? 4 : basis === 'all traffic' ? 3 : 2);
  expect([leadOf(await read('')), leadOf(await read('/html'))]).toEqual([shown, shown]);
  expect(all(await read('/md'), /\| Precision, ([a-z ]+) \|/g)[0]).toBe(basis);
  const json = await read('/json');
  expect(await verifyReport(file(json, 'r.json'))).toMatchObject({
    verified: true,
    conclusion: shown.conclusion[0],
  });
  if (address.includes('threshold')) {
    expect(JSON.parse(json).settings).toEqual({
      threshold: 0.315,
      min_precision: 0.5,
      miss_cost: 2,
      basis: 'labelled',
    });
  }
});

test.each([
  [undefined, 'all traffic', 'Across 300 interactions'],
  ['population', 'all traffic', 'Across 300 interactions'],
  ['labelled', 'labelled set', 'judge@1 caught'],
])('with the basis %s, printed text and summaries lead with the %s', async (basis, name, words) => {
  const { scope, judge, eager } = worlds.stratified;
  const evaluation = await evaluationOf(scope, judge, { basis });
  const { comparison, scored } = await compare(scope, judge, eager, { basis });
  const texts = [printedEvaluation(evaluation), evaluationSummary(evaluation, [], basis ?? 'labelled')];
  expect(texts).toEqual(texts.map(() => expect.stringContaining(words)));
  for (const text of [...texts, comparisonSummary(comparison, scored, [])])
    expect(all(text, /Precision, (all traffic|labelled set)/g)[0]).toBe(name);
  expect(evaluation.population.n).toBe(70);
});
