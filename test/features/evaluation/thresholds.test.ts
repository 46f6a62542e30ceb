import { expect, test } from 'vitest';
import { addDetector, findVersion, ruleOf } from '../../../server/features/detection/versions.js';
import { adoptThreshold } from '../../../server/features/evaluation/adopt-threshold.js';
import { describeCertification } from '../../../server/features/evaluation/advice.js';
import { evaluationOf, range } from '../../support/records.js';
import { judged, traffic } from '../../support/traffic.js';
import { useWorkbench } from '../../support/workbench.js';

const bench = useWorkbench();

test.each([
  ['name: mine\nkind: completion # ours\n', 'name: mine\nkind: completion # ours\nthreshold: 0.42\n'],
  [
    'name: mine\nthreshold:   0.9 # tuned\nkind: completion\n',
    'name: mine\nthreshold:   0.42 # tuned\nkind: completion\n',
  ],
  [
    'name: mine\nkind: completion\ndescription: |\n    Two\n    lines\n',
    'name: mine\nkind: completion\ndescription: |\n    Two\n    lines\nthreshold: 0.42\n',
  ],
  ['---\nname: mine\nkind: completion\noptions:\n  states:\n    pending: [a]\n  # more\n...\n'],
  ['{"name": "mine", "kind": "completion"}'],
  ['  name: mine\n  kind: completion'],
])('adopting a threshold in %j makes the next version, once', async (source, wanted) => {
  const scope = await bench.project();
  const { version } = await addDetector(scope, source);
  const next = await adoptThreshold(scope, version, 0.42);
  expect(ruleOf(next)).toMatchObject({
    threshold: 0.42,
    options: ruleOf(version).options,
    ...(wanted && { source: wanted }),
  });
  expect([next.number, next.live, (await adoptThreshold(scope, version, 0.42)).number]).toEqual([
    2,
    false,
    2,
  ]);
});

test("an outside detector's adopted threshold gives the figures that trying it gave", async () => {
  const rows = traffic(200, { failing: 0.3 });
  const { scope, judge, label } = await judged(await bench.project(), rows);
  await label(rows.map(({ interaction }) => interaction));
  const tried = await evaluationOf(scope, judge, { threshold: 0.3 });
  await adoptThreshold(scope, judge, 0.3);
  await adoptThreshold(scope, judge, 0.3);
  const adopted = await evaluationOf(scope, await findVersion(scope, 'judge'));
  expect([adopted.detector, adopted.labelled]).toEqual(['judge@2', tried.labelled]);
  expect(adopted.labelled.table).not.toEqual((await evaluationOf(scope, judge)).labelled.table);

  const cheapest = async (missCost) => (await evaluationOf(scope, judge, { missCost })).thresholds.min_cost;
  expect(await cheapest(50)).toBeLessThan(await cheapest(0.2));
});

test('a threshold between close scores is recommended, tried and adopted with the same result', async () => {
  const rows = range(200).map((n) => ({
    interaction: `t${n}`,
    score: 0.99 + (n * 0.009) / 200,
    label: n >= 140 ? 'unsupported' : 'supported',
  }));
  const { scope, judge, draw, label } = await judged(await bench.project(), rows);
  const drawn = await draw({ strategy: 'random', size: 40 });
  await label(drawn);
  const { thresholds, labelled } = await evaluationOf(scope, judge, { basis: 'population' });
  const threshold = rows.slice(140).find(({ interaction }) => drawn.includes(interaction)).score;
  expect(thresholds).toMatchObject({ best_f1: threshold, min_cost: threshold });
  expect(labelled.histogram.filter((bin) => bin.unsupported && bin.supported).length).toBeLessThan(2);
  expect([labelled.histogram[0].from, labelled.histogram[1].from]).toEqual([0.99, 0.9905]);

  const tried = await evaluationOf(scope, judge, { threshold });
  const adopted = await evaluationOf(scope, await adoptThreshold(scope, judge, threshold));
  expect(tried.population.f1.value).toBe(1);
  expect(adopted.population).toEqual(tried.population);

  const { version } = await addDetector(scope, 'name: mine\nkind: completion');
  for (const exact of [threshold, 0.1 + 0.2, 1e-7])
    expect(ruleOf(await adoptThreshold(scope, version, exact)).threshold).toBe(exact);
});

test('a precision that cannot be certified says what it would take', async () => {
  const rows = range(60).map((n) => ({
    interaction: `t${n}`,
    score: 0.9,
    label: n < 30 ? 'unsupported' : 'supported',
  }));
  const { scope, judge, label } = await judged(await bench.project(), rows);
  const answer = async (labels, basis) => {
    await label(range(labels).map((n) => `t${n}`));
    return describeCertification(await evaluationOf(scope, judge, { minPrecision: 0.8, basis }));
  };
  expect(await answer(10)).toContain(
    'Cannot certify a precision of 80%: it would take roughly 13 more labelled flags',
  );
  expect(await answer(23)).toContain('At the threshold 0, a precision of 80% is certified');
  expect(await answer(23, 'population')).toContain('it would take a labelled stratified sample');
  expect(await answer(60)).toContain('it would take a better rule');
});
