import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { MIGRATIONS } from '../../../migrations/index.js';
import { coverageOf } from '../../../server/features/detection/coverage.js';
import { addDetector, findVersion } from '../../../server/features/detection/versions.js';
import { describePlainCount, describeSignificance } from '../../../server/features/evaluation/advice.js';
import { compare } from '../../../server/features/evaluation/evaluate.js';
import { evaluationSchema } from '../../../server/features/evaluation/evaluation.js';
import { headlineRows } from '../../../server/features/evaluation/figure-rows.js';
import { loadSample } from '../../../server/features/evaluation/load-sample.js';
import { measure } from '../../../server/features/evaluation/measure.js';
import { drawTotal } from '../../../server/features/evaluation/sample.js';
import { stepAfterComparison } from '../../../server/features/evaluation/steps.js';
import { describeComparison, describeEvaluation } from '../../../server/features/evaluation/wording.js';
import { mergeInteraction } from '../../../server/features/ingest/merge.js';
import { createQueue } from '../../../server/features/review/new-queue.js';
import {
  addLabels,
  addRecords,
  addScores,
  chat,
  evaluationOf,
  range,
  refund,
} from '../../support/records.js';
import { holds, judged, traffic, truthOf } from '../../support/traffic.js';
import { useWorkbench } from '../../support/workbench.js';

const bench = useWorkbench();
const world = async (rows, fields) => judged(await bench.project(), rows, fields);
const rowsOf = (...groups) =>
  groups
    .flatMap(([n, verdict, label]) =>
      range(n).map(() => ({ verdict, label, score: Number(verdict === 'unsupported') })),
    )
    .map((row, index) => ({ ...row, interaction: `t${index}` }));

test('all flags and a random fifth of the rest give a recall of 0.80, where plain counting gives 0.952', async () => {
  const { scope, judge, draw } = await world(rowsOf([100, 'unsupported'], [900, 'supported']));
  const flags = await draw({ strategy: 'flagged' });
  const rest = (await draw({ strategy: 'random', size: 200, seed: 7 })).filter((id) => !flags.includes(id));
  const labels = (ids, bad) =>
    ids.map((interaction, index) => ({ interaction, label: index < bad ? 'unsupported' : 'supported' }));

  await addLabels(scope, labels(flags, 80));
  const flagsOnly = await evaluationOf(scope, judge);
  expect(flagsOnly.population).toMatchObject({
    precision: { value: 0.8 },
    recall: { value: null },
    curve: [],
  });
  expect(flagsOnly.next).toMatchObject({ action: 'finish', size: rest.length });

  await addLabels(scope, labels(rest, 4));
  const evaluation = evaluationSchema.parse(await evaluationOf(scope, judge));
  expect(evaluation.population.recall.value).toBeCloseTo(0.8, 10);
  expect(evaluation.population.failure_rate.value).toBeCloseTo(0.1, 2);
  expect(evaluation.labelled.recall.value).toBeCloseTo(0.952, 3);
  expect(describePlainCount(evaluation)).toMatch(
    /higher recall, 95%, because flagged .* only 10% of the traffic/,
  );
  const alike = structuredClone(evaluation);
  [alike.labelled.recall.value, alike.population.recall.value] = [0.884, 0.876];
  expect(describePlainCount(alike)).toContain('much the same');
  expect(describeEvaluation(evaluation)).toContain('catches between 60% and 94% of the failures');
  // The labels hold 80 caught failures of 84, which must not pass for the estimate.
  expect(headlineRows([evaluation]).map(({ values: [cell] }) => [cell.value, cell.detail])).toEqual([
    ['60–94%', 'only 4 misses in the sample, so the estimate of 80% may be too high'],
    ['About 80 of 100', expect.stringMatching(/^estimated 80%, likely/)],
    ['About 100 of 985', expect.stringMatching(/^estimated 10%, likely/)],
  ]);
});

test('a draw of flags that was stored without the rest of its frame gets it, and so claims no recall', async () => {
  const { scope, judge, draw, label } = await world(
    rowsOf([3, 'unsupported', 'unsupported'], [7, 'supported']),
  );
  await label(await draw({ strategy: 'flagged' }));
  const before = await evaluationOf(scope, judge);
  await sql`alter table draw_members disable trigger append_only`.execute(scope.db);
  await sql`delete from draw_members where stratum = 'rest'`.execute(scope.db);
  await sql`drop index draw_members_revision_id_draw_id_idx`.execute(scope.db);
  await addRecords(scope, [chat('newcomer')]);
  await MIGRATIONS['004-draws'].up(scope.db);
  const { population, sampling } = await evaluationOf(scope, judge);
  expect([population, population.recall.value, sampling.interactions]).toEqual([before.population, null, 10]);
});

test('a stratified draw is seeded, mixes its strata, and gives each at least two items', async () => {
  const rows = traffic(600);
  const [one, other] = [await world(rows), await world(rows.toReversed())];
  const items = await one.draw({ size: 80 });
  expect(await other.draw({ size: 80 })).toEqual(items);
  expect(await other.draw({ size: 80, seed: 2 })).not.toEqual(items);
  const verdicts = items.map((id) => rows.find(({ interaction }) => interaction === id).verdict);
  expect(new Set(verdicts.slice(0, 30)).size).toBe(4);
  expect(new Set(verdicts.slice(-30))).toContain('unsupported');

  const { population, sampling } = await evaluationOf(one.scope, one.judge);
  const [design] = sampling.draws;
  expect([population, design.strata.length, drawTotal(design, 'size'), drawTotal(design, 'drawn')]).toEqual([
    null,
    5,
    600,
    80,
  ]);
  expect(Math.min(...design.strata.map(({ drawn }) => drawn))).toBeGreaterThanOrEqual(2);
});

test('a skipped item holds back those behind it until it is labelled, excluded or erased', async () => {
  const { scope, judge, draw, label } = await world(traffic(200));
  const items = await draw({ strategy: 'random', size: 40 });
  const counted = async () => {
    const { population, sampling } = await evaluationOf(scope, judge);
    return [
      population.n,
      ...['held_back', 'excluded', 'erased'].map((key) => drawTotal(sampling.draws[0], key)),
    ];
  };
  const interaction = (id) =>
    scope.db
      .selectFrom('interactions')
      .select('id')
      .where('project_id', '=', scope.project.id)
      .where('external_id', '=', id);
  await label(items.filter((_, place) => ![10, 20, 30].includes(place)));
  expect(await counted()).toEqual([10, 27, 0, 0]);
  await addLabels(scope, [{ interaction: items[10], label: 'insufficient_evidence' }]);
  expect(await counted()).toEqual([20, 18, 0, 0]);

  const revision_id = scope.db
    .selectFrom('revisions')
    .select('id')
    .where('interaction_id', '=', interaction(items[20]));
  const reviewer_id = scope.db.selectFrom('reviewers').select('id').limit(1);
  await scope.db
    .insertInto('exclusions')
    .values({ question_id: judge.questionId, revision_id, reviewer_id, note: 'A test' })
    .execute();
  expect(await counted()).toEqual([29, 9, 1, 0]);
  await scope.db
    .updateTable('interactions')
    .set({ erased_at: new Date() })
    .where('id', '=', interaction(items[30]))
    .execute();
  expect(await counted()).toEqual([38, 0, 1, 1]);
});

test('hand-picked labels change no estimate, and a later version is measured on the same weights', async () => {
  const rows = traffic(1000, { failing: 0.15 });
  const { scope, judge, draw, label } = await world(rows);
  const items = await draw({ size: 200 });
  await label(items);
  const before = await evaluationOf(scope, judge);
  const misses = rows.filter((row) => row.label === 'unsupported' && row.verdict !== 'unsupported');
  await label(misses.map(({ interaction }) => interaction));
  await label(await draw({ strategy: 'threshold', size: 10 }));
  const after = await evaluationOf(scope, judge);
  expect(after.population).toEqual(before.population);
  expect(after.labelled.recall.value).toBeLessThan(before.labelled.recall.value - 0.1);

  const flags = ({ score }) => score >= 0.3;
  const later = await addScores(
    scope,
    'later',
    rows.map((row) => ({ interaction: row.interaction, score: Number(flags(row)) })),
  );
  const { population, labels, since } = await evaluationOf(scope, later);
  const truth = truthOf(rows, flags);
  expect([
    population.n,
    holds(population.precision, truth.precision),
    holds(population.recall, truth.recall),
  ]).toEqual([200, true, true]);
  expect([labels.in_sample, since.labelled.n, since.population]).toEqual([after.labelled.n, 0, null]);
  expect([after.labels.in_sample, after.since]).toEqual([0, null]);

  await label(await draw({ detector: 'later', size: 60, seed: 2 }));
  const fresh = await evaluationOf(scope, later);
  expect([fresh.since.population.n, fresh.since.labelled.n]).toEqual([
    60,
    fresh.labelled.n - after.labelled.n,
  ]);
});

test('newcomers are left out and counted, and the next draw frames only them', async () => {
  const rows = traffic(500, { failing: 0.2 });
  const { scope, judge, draw, label, add } = await world(rows.slice(0, 300));
  await label(await draw({ size: 60 }));
  await expect(draw({ frame: 'new' })).rejects.toThrow('No interaction has arrived since the last sample');
  await add(rows.slice(300));
  expect(await evaluationOf(scope, judge)).toMatchObject({
    sampling: { interactions: 300, left_out: 200 },
    next: { action: 'draw', strategy: 'stratified', frame: 'new' },
  });
  const items = await draw({ size: 50 });
  expect(Math.min(...items.map((id) => Number(id.slice(1))))).toBeGreaterThanOrEqual(300);
  await label(items.slice(0, 1));
  expect(await evaluationOf(scope, judge)).toMatchObject({
    population: { n: 60 },
    sampling: { interactions: 300 },
  });
  await label(items);
  expect(await evaluationOf(scope, judge)).toMatchObject({
    population: { n: 110 },
    sampling: { interactions: 500, left_out: 0 },
  });
});

test('two draws with one seed add no chance, and two with different seeds do', async () => {
  const { scope, judge, draw, label } = await world(rowsOf([100, 'supported', 'supported']));
  const weight = async (seed) => {
    await label(await draw({ strategy: 'random', size: 20, seed }));
    const { table, n } = (await evaluationOf(scope, judge)).population;
    return table.supported.supported / n;
  };
  expect([await weight(1), await weight(1), await weight(2)]).toEqual([5, 5, expect.closeTo(1 / 0.36, 10)]);
});

test('the suggested queue narrows the interval about as much as it promises', async () => {
  const { scope, judge, draw, label } = await world(traffic(2000, { failing: 0.15 }));
  await label(await draw({ size: 100 }));
  const { action, narrows, ...request } = (await evaluationOf(scope, judge)).next;
  await label(await draw({ ...request, seed: 2 }));
  const { low, high } = (await evaluationOf(scope, judge)).population[narrows.figure];
  expect([action, narrows.to < narrows.from]).toEqual(['draw', true]);
  expect(Math.abs(high - low - narrows.to)).toBeLessThan(0.08);
});

test('a correction made with the verdict in view waits for a blind second label', async () => {
  const rows = rowsOf(
    [22, 'unsupported', 'unsupported'],
    [2, 'unsupported', 'supported'],
    [6, 'supported', 'supported'],
  );
  const { scope, judge, draw, label } = await world(rows);
  await label(await draw({ strategy: 'random' }));
  const say = (verdict_shown, note) =>
    addLabels(
      scope,
      ['t22', 't23'].map((interaction) => ({ interaction, label: 'unsupported', verdict_shown, note })),
    );
  const state = async () => {
    const { labelled, population, thresholds, labels } = await evaluationOf(scope, judge, {
      minPrecision: 0.8,
    });
    return [
      labelled.precision.value,
      population.precision.value,
      thresholds.min_precision,
      labels.awaiting_blind,
    ];
  };
  await say(true, 'The detector is right');
  expect(await state()).toEqual([1, 22 / 24, null, 2]);
  await say(false, 'Looked again');
  expect(await state()).toEqual([1, 1, 0.01, 0]);
});

test('a first label given with the verdict in view leaves a gap in the draw', async () => {
  const { scope, judge, draw, label } = await world(traffic(20));
  const items = await draw({ strategy: 'random' });
  await label(items.toSpliced(5, 1));
  await addLabels(scope, [{ interaction: items[5], label: 'supported', verdict_shown: true }]);
  expect(await evaluationOf(scope, judge)).toMatchObject({ labelled: { n: 20 }, population: { n: 5 } });
  await addLabels(scope, [{ interaction: items[5], label: 'supported', reviewer: 'second' }]);
  expect(await evaluationOf(scope, judge)).toMatchObject({ population: { n: 20 } });
});

test('a drawn label goes on counting when its interaction changes or is merged', async () => {
  const { scope, judge, draw, label } = await world(traffic(20));
  await label(await draw({ strategy: 'random' }));
  const { population } = await evaluationOf(scope, judge);
  await addRecords(scope, [chat('t0', 'Changed'), chat('session')]);
  await mergeInteraction(scope, 't1', 'session');
  expect(await evaluationOf(scope, judge)).toMatchObject({
    population,
    sampling: { interactions: 20, left_out: 0 },
  });
});

test('breakdowns and claim extraction count what they say', async () => {
  const rows = rowsOf(
    [3, 'unsupported', 'unsupported'],
    [1, 'no_claim', 'unsupported'],
    [1, 'unsupported', 'supported'],
    [3, 'no_claim', 'supported'],
  );
  const { scope, judge } = await world(rows, (index) => ({ release: index < 2 ? 'r1' : 'r2' }));
  await addLabels(
    scope,
    rows.map(({ interaction, label }) => ({
      interaction,
      label,
      reason: label === 'supported' ? 'no_claim' : 'no_action',
    })),
  );
  const { breakdowns, claim_extraction } = await evaluationOf(scope, judge);
  expect(breakdowns).toMatchObject({
    release: [
      {
        group: 'r2',
        n: 6,
        caught: 1,
        missed: 1,
        false_alarms: 1,
        precision: { value: 0.5 },
        recall: { value: 0.5 },
      },
      { group: 'r1', n: 2, recall: { value: 1 } },
    ],
    reason: [{ group: 'no_action', recall: { value: 0.75 }, precision: { value: null } }],
    tenant: [],
  });
  expect(claim_extraction).toMatchObject({ precision: { value: 0.75 }, recall: { value: 0.75 } });
});

test('a rule added after a draw runs on its frame, and a budget that runs out gives no estimate', async () => {
  const scope = await bench.project();
  await addRecords(
    scope,
    range(450).map((index) => refund(`t${index}`, index % 3 ? 'completed' : 'pending')),
  );
  const { items } = await createQueue(scope, { strategy: 'stratified', size: 20, seed: 1 });
  await addLabels(
    scope,
    items.map((interaction) => ({
      interaction,
      label: interaction.slice(1) % 3 ? 'supported' : 'unsupported',
    })),
  );
  const { version } = await addDetector(scope, 'name: completion\nkind: completion\ndescription: Again');
  const early = await evaluationOf(scope, version, {}, { budgetMs: 0 });
  const { judged } = await coverageOf(scope, version);
  expect(early).toMatchObject({ population: null, sampling: { unjudged: 450 - judged } });
  // The labelled ones, and at most one batch.
  expect(judged).toBeGreaterThan(20);
  expect(judged).toBeLessThanOrEqual(220);

  const sample = await loadSample(scope, [version]);
  const evaluation = measure(sample, 0);
  expect(evaluation.population.failure_rate.value).toBeCloseTo(1 / 3, 10);
  expect(evaluation.breakdowns).toMatchObject({
    tool: [{ group: 'issue_refund', n: 20 }],
    finding: [{ group: 'premature' }],
  });
  expect(measure(JSON.parse(JSON.stringify(sample)), 0)).toEqual(evaluation);
  expect((await evaluationOf(scope, await findVersion(scope, 'completion@1'))).since).toBeNull();
});

test('labelling the disagreements settles a comparison, and a sample of all four groups gives its size', async () => {
  const rows = rowsOf(
    [30, 'unsupported', 'unsupported'],
    [20, 'supported', 'unsupported'],
    [350, 'supported', 'supported'],
  );
  const { scope, judge, draw, label } = await world(rows);
  const better = await addScores(
    scope,
    'better',
    rows.map(({ interaction }, index) => ({ interaction, score: Number(index < 45) })),
  );
  const compared = async () => (await compare(scope, judge, better)).comparison;
  await label(['t30', 't31']);
  expect(describeComparison(await compared())).toContain('too few labels to tell which is better');
  expect(stepAfterComparison(await compared()).text).toContain(
    'Label the 13 unlabelled interactions on which they disagree',
  );

  const items = await draw({ strategy: 'disagreement', against: 'better' });
  expect(items.toSorted()).toEqual(range(15).map((index) => `t${30 + index}`));
  await label(items);
  const settled = await compared();
  expect(describeComparison(settled)).toContain('enough evidence that it catches more failures');
  expect(settled).toMatchObject({
    p_value: expect.closeTo(2 ** -14, 10),
    recall_difference: { value: null },
    b: { population: { recall: { value: null } } },
  });

  await label(await draw({ against: 'better', size: 150 }));
  const sized = await compared();
  expect([sized.p_value, holds(sized.recall_difference, 0.3), sized.recall_difference.low > 0]).toEqual([
    null,
    true,
    true,
  ]);
});

test('an empty figure for all traffic does not deny the labels that were picked by hand', async () => {
  const rows = rowsOf([1, 'unsupported', 'unsupported'], [199, 'supported', 'supported']);
  const { scope, judge, draw, label } = await world(rows);
  const deaf = await addScores(
    scope,
    'deaf',
    rows.map(({ interaction }) => ({ interaction, score: 0 })),
  );
  const items = await draw({ strategy: 'random', size: 5 });
  expect(items).not.toContain('t0');
  await label([...items, 't0']);
  expect((await compare(scope, judge, deaf)).comparison).toMatchObject({
    broken: ['t0'],
    caught_share: { reason: 'both versions flag the same drawn and labelled failures' },
    a: {
      labelled: { recall: { value: 1 } },
      population: { recall: { reason: 'no drawn label is unsupported' } },
    },
  });
});

test('one drawn false alarm decides only where the verdicts leave the other version no way to match it', async () => {
  const rows = rowsOf([400, 'supported', 'supported']);
  const { scope, draw, label } = await world(rows);
  const items = await draw({ strategy: 'random', size: 4 });
  await label(items);
  const flagging = (name, ids) =>
    addScores(
      scope,
      name,
      ids.map((interaction) => ({ interaction, score: 1 })),
    );
  const undrawn = rows.map(({ interaction }) => interaction).filter((id) => !items.includes(id));
  const noisy = await flagging('noisy', items.slice(0, 1));
  const against = async (other) => (await compare(scope, other, noisy)).comparison;

  // The label weighs 100 and the empty group's guard 1, and Q(0.025; 1, 1) is 0.025.
  const decided = await against(await findVersion(scope, 'judge'));
  expect(decided.false_flag_share.low).toBeCloseTo(2.5 / (2.5 + 0.975), 8);
  expect(describeComparison(decided)).toContain(': enough evidence that it raises more false alarms');
  expect(describeSignificance(decided)).toContain('So few are enough because');
  // Here 50 unlabelled flags of the other version could all be false alarms.
  const open = await against(await flagging('other', undrawn.slice(0, 50)));
  expect(open.false_flag_share.low).toBeCloseTo(2.5 / (2.5 + 0.975 * 50), 8);
  expect(describeComparison(open)).toContain('too few labels to tell which is better');
});

test('the hand-picking strategies find the nearest scores and the missing evidence', async () => {
  const scores = [0.1, 0.45, 0.5, 0.58, 0.9].map((score, index) => ({
    interaction: `t${index}`,
    score,
    label: 'supported',
  }));
  const rows = [...scores, { interaction: 't5', score: 0.5, verdict: 'insufficient_evidence' }];
  const { draw, label } = await world(rows, (index) => ({ evidence_complete: index !== 0 }));
  const chosen = async (request) => (await draw(request)).toSorted();
  expect(await chosen({ strategy: 'threshold', size: 2 })).toEqual(['t1', 't2']);
  expect(await chosen({ strategy: 'threshold', size: 2, threshold: 0.8 })).toEqual(['t3', 't4']);
  await label(['t2']);
  expect(await chosen({ strategy: 'threshold', size: 2 })).toEqual(['t1', 't3']);
  expect(await chosen({ strategy: 'instrumentation' })).toEqual(['t0', 't5']);
});

test.each([
  [{ strategy: 'disagreement' }, 'needs a second version'],
  [{ strategy: 'disagreement', against: 'judge' }, 'two different versions'],
  [{ strategy: 'disagreement', against: 'loop' }, 'different questions'],
  [{ strategy: 'disagreement', against: 'completion' }, 'flag the same interactions'],
  [{ strategy: 'random', against: 'completion' }, 'has no second version'],
  [{ strategy: 'flagged', threshold: 0.5 }, 'has no threshold'],
])('%j is refused', async (request, message) => {
  const { draw } = await world(rowsOf([2, 'supported']));
  await expect(draw(request)).rejects.toThrow(message);
});
