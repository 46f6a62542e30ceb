// Labels that no draw picked, when there are so many that they settle a figure.
import { expect, test } from 'vitest';
import { describeBasis } from '../../../server/features/evaluation/advice.js';
import { compare } from '../../../server/features/evaluation/evaluate.js';
import { evaluationSchema } from '../../../server/features/evaluation/evaluation.js';
import { stepAfter } from '../../../server/features/evaluation/steps.js';
import { describeEvaluation } from '../../../server/features/evaluation/wording.js';
import { eraseInteractions } from '../../../server/features/privacy/erasure.js';
import { freezeReport, openReport } from '../../../server/features/reports/reports.js';
import { verifyReport } from '../../../server/features/reports/verify.js';
import { addLabels, addRecords, addScores, chat, evaluationOf, file } from '../../support/records.js';
import { holds, judged, traffic, truthOf } from '../../support/traffic.js';
import { useWorkbench } from '../../support/workbench.js';

const bench = useWorkbench();
const ROWS = traffic(400, { failing: 0.2, skill: 2 });
const TRUTH = truthOf(ROWS);
const idsOf = (rows) => rows.map(({ interaction }) => interaction);

async function sampled(request, rows = ROWS) {
  const world = await judged(await bench.project(), rows);
  const drawn = await world.draw({ size: 30, ...request });
  await world.label(drawn);
  const rest = ROWS.filter(({ interaction }) => !drawn.includes(interaction));
  const measured = async (options) =>
    evaluationSchema.parse(await evaluationOf(world.scope, world.judge, options));
  return { ...world, drawn, rest, measured };
}

test.each([
  ['a stratified draw', {}, 400],
  ['a draw of flags', { strategy: 'flagged', size: 10 }, 400],
  ['a draw from before a quarter arrived', {}, 300],
])('after %s, labels for everything give the exact figures', async (_, request, first) => {
  const { scope, judge, add, label, rest, measured } = await sampled(request, ROWS.slice(0, first));
  if (first < 400) await add(ROWS.slice(first));
  expect((await measured()).population.recall.value).not.toBeCloseTo(TRUTH.recall, 2);
  await label(idsOf(rest));
  const evaluation = await measured();
  expect(evaluation.population).toEqual(evaluation.labelled);
  expect(evaluation).toMatchObject({
    population: { n: 400, recall: { value: TRUTH.recall } },
    sampling: { interactions: 400, left_out: 0, unlabelled: 0 },
    next: null,
  });
  expect(describeEvaluation(evaluation)).toMatch(/^judge@1 caught \d+ of \d+ failures/);

  const { report } = await openReport(scope, await freezeReport(scope, judge));
  expect(report.evaluations).toMatchObject([evaluation]);
  expect(await verifyReport(file(JSON.stringify(report), 'r.json'))).toMatchObject({ verified: true });
});

test('without a draw, labels for everything ask for no sample until the evidence changes', async () => {
  const { scope, judge, label } = await judged(await bench.project(), ROWS.slice(0, 40));
  await eraseInteractions(scope, ['t0']);
  await label(idsOf(ROWS.slice(1, 40)));
  const evaluation = await evaluationOf(scope, judge);
  expect([evaluation.next, describeBasis([evaluation])]).toEqual([null, expect.stringContaining('exact')]);
  await addRecords(scope, [chat('t1', 'Changed')]);
  expect((await evaluationOf(scope, judge)).next).toEqual({ action: 'rest', size: 1, of: 39 });
});

test.each(['stratified', 'random'])(
  'beside a %s draw, labels for every flag give the exact precision',
  async (strategy) => {
    const { label, rest, measured } = await sampled({ strategy });
    const before = (await measured()).population.precision.value;
    await label(idsOf(rest.filter(({ verdict }) => verdict === 'unsupported')));
    expect(before).not.toBeCloseTo(TRUTH.precision, 2);
    expect((await measured()).population.precision.value).toBeCloseTo(TRUTH.precision, 10);
  },
);

test.each([3, 25])(
  'with %i misses left unlabelled, recall is possible and no more are asked for',
  async (left) => {
    const { scope, judge, label, draw, rest, measured } = await sampled({ seed: 3 });
    const misses = rest
      .filter((row) => row.label === 'unsupported' && row.verdict === 'supported')
      .slice(0, left);
    await label(idsOf(rest.filter((row) => !misses.includes(row))));
    const evaluation = await measured();
    const { population, labelled, next } = evaluation;
    expect(population.recall.value).toBeGreaterThanOrEqual(TRUTH.recall - 1e-9);
    expect(population.recall.value).toBeLessThanOrEqual(labelled.recall.value + 1e-9);
    expect(holds(population.recall, TRUTH.recall)).toBe(true);
    const everything = await addScores(
      scope,
      'everything',
      ROWS.map(({ interaction }) => ({ interaction, score: 1 })),
    );
    const { recall_difference } = (await compare(scope, judge, everything)).comparison;
    expect(recall_difference.value).toBeCloseTo(1 - population.recall.value, 10);
    if (left === 3) return expect(next).toBeNull();
    const step = stepAfter(evaluation, false);
    expect(step.text).toContain('Only 25 interactions are left');
    expect(await draw(step.draw)).toEqual(expect.arrayContaining(idsOf(misses)));
  },
);

test('among labels for everything, a dispute is undecided and a correction waits for a blind label', async () => {
  const { scope, judge, label, rest, measured } = await sampled();
  await label(idsOf(rest));
  const [disputed] = rest.filter((row) => row.label === 'unsupported' && row.verdict === 'supported');
  const [corrected] = rest.filter((row) => row.label === 'supported' && row.verdict === 'unsupported');
  await addLabels(scope, [
    { interaction: disputed.interaction, label: 'supported', reviewer: 'second' },
    { interaction: corrected.interaction, label: 'unsupported', verdict_shown: true },
  ]);
  const evaluation = await measured();
  const { population, labelled, next } = evaluation;
  const truth = truthOf(ROWS.filter((row) => row !== disputed));
  expect([population.precision.value, population.recall.value, next]).toEqual([
    truth.precision,
    truth.recall,
    null,
  ]);
  expect(labelled.precision.value).toBeGreaterThan(truth.precision);
  expect(describeEvaluation(evaluation)).toContain(`caught ${population.table.unsupported.unsupported} of`);

  const eager = await addScores(
    scope,
    'eager',
    ROWS.map(({ interaction, score }) => ({ interaction, score: Number(score > 0.3) })),
  );
  const { b, recall_difference } = (await compare(scope, judge, eager)).comparison;
  expect(recall_difference.value).toBeCloseTo(b.population.recall.value - truth.recall, 10);
});
