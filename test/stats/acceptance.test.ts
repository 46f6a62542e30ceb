// The methods keep their promises on simulated traffic whose truth is known.
import { expect, test } from 'vitest';
import { alertStates } from '../../server/stats/alert.js';
import { precisionOf, rates, recallOf } from '../../server/stats/metrics.js';
import { pairedDifferences, pairedShares } from '../../server/stats/paired.js';
import { certifyPrecision, labelsToCertify } from '../../server/stats/thresholds.js';
import { stratify } from '../../server/features/evaluation/figures/strata.js';
import { decide } from '../../server/features/evaluation/figures/units.js';
import { range } from '../support/records.js';
import { holds, mean, seeded, traffic, truthOf } from '../support/traffic.js';

/** Draws `drawn` of a stratum without replacement, and returns it as weighted rows. */
function sampled({ size, drawn, failures, ...row }, random) {
  let found = 0;
  for (let taken = 0; taken < drawn; taken++) if (random() * (size - taken) < failures - found) found++;
  const counts = [
    ['unsupported', found],
    ['supported', drawn - found],
    [null, size - drawn],
  ];
  return counts
    .filter(([, count]) => count)
    .map(([label, count]) => ({ ...row, label, count, weight: size / drawn }));
}

const STRATA = [
  { decision: 'flag', size: 1000, drawn: 80 },
  { decision: 'pass', size: 4500, drawn: 70 },
  { decision: 'pass', size: 42_000, drawn: 220 },
  { decision: 'abstain', size: 2500, drawn: 30 },
];

test.each([
  { failures: [700, 120, 130, 50], estimate: 0.722, coverage: 0.991, width: 0.54, unweighted: 0.947 },
  { failures: [700, 0, 100, 0], estimate: 0.897, coverage: 0.984, width: 0.55, unweighted: 0.991 },
  { failures: [700, 0, 720, 0], estimate: 0.526, coverage: 0.977, width: 0.524, unweighted: 0.937 },
  { failures: [900, 1500, 2100, 500], estimate: 0.183, coverage: 0.991, width: 0.136, unweighted: 0.642 },
])('4,000 stratified draws with $failures failures per stratum', ({ failures, ...expected }) => {
  const random = seeded(1);
  const all = failures.reduce((sum, n) => sum + n);
  const truth = { precision: failures[0] / 1000, recall: failures[0] / all, failureRate: all / 50_000 };
  // Many draws find the same numbers of failures.
  const known = new Map();
  const draws = range(4000).map(() => {
    const rows = STRATA.flatMap((stratum, index) =>
      sampled({ ...stratum, failures: failures[index] }, random),
    );
    const key = JSON.stringify(rows);
    if (!known.has(key)) {
      const found = rows.filter(({ label }) => label === 'unsupported');
      const plain = found[0].count / found.reduce((sum, { count }) => sum + count, 0);
      known.set(key, {
        precision: precisionOf(rows),
        recall: recallOf(rows),
        failureRate: rates(rows).failureRate,
        plain,
      });
    }
    return known.get(key);
  });
  const coverage = (figure) => mean(draws.map((draw) => holds(draw[figure], truth[figure])));
  for (const figure of Object.keys(truth)) expect(coverage(figure), figure).toBeGreaterThanOrEqual(0.95);
  const measured = {
    estimate: mean(draws.map(({ recall }) => recall.value)),
    coverage: coverage('recall'),
    width: mean(draws.map(({ recall }) => recall.high - recall.low)),
    unweighted: mean(draws.map(({ plain }) => plain)),
  };
  for (const key of Object.keys(expected))
    expect(Math.abs(measured[key] - expected[key]), key).toBeLessThan(0.01);
});

test('draws of 400 from 20,000 hold the true precision and recall, where plain recall runs high', () => {
  const frame = traffic(20_000);
  const [truth, random] = [truthOf(frame), seeded(2)];
  const strata = stratify(
    'stratified',
    frame.map((row) => ({ ...row, results: [row] })),
    400,
  ).map(({ members, drawn }) => ({
    decision: decide(members[0], { index: 0 }).decision,
    size: members.length,
    drawn,
    failures: members.filter(({ label }) => label === 'unsupported').length,
  }));
  const draws = range(1000).map(() => {
    const rows = strata.flatMap((stratum) => sampled(stratum, random));
    const plain = rows.filter(({ label }) => label).map((row) => ({ ...row, weight: 1 }));
    return { precision: precisionOf(rows), recall: recallOf(rows), plain: recallOf(plain) };
  });
  for (const figure of ['precision', 'recall']) {
    expect(mean(draws.map((draw) => holds(draw[figure], truth[figure])))).toBeGreaterThanOrEqual(0.95);
  }
  expect(mean(draws.map(({ plain }) => holds(plain, truth.recall)))).toBeLessThan(0.3);
});

test('a precision of 0.79 at every threshold is certified as 0.8 in at most 5% of samples', () => {
  const random = seeded(3);
  const wrong = range(400).map(() => {
    const rows = range(10).flatMap((step) =>
      sampled({ decision: 'flag', score: 0.5 + step / 20, size: 1000, drawn: 30, failures: 790 }, random),
    );
    return certifyPrecision(rows, 0.8).certified !== null;
  });
  expect(mean(wrong)).toBeLessThanOrEqual(0.05);
});

test.each([0.7, 0.8, 0.9])(
  'a threshold certified for %d falls short of it in at most one sample in twenty',
  (target) => {
    const random = seeded(4);
    // Precision falls with the threshold, and the lower scores are sampled more thinly.
    const bands = [990, 950, 880, 760, 600, 400, 200, 50].map((failures, step) => ({
      decision: step < 5 ? 'flag' : 'pass',
      score: (9 - step) / 10,
      size: 1000,
      drawn: step < 5 ? 60 : 15,
      failures,
    }));
    const precisionAt = (threshold) =>
      mean(bands.filter(({ score }) => score >= threshold).map(({ failures }) => failures / 1000));
    const answers = range(300).map(
      () =>
        certifyPrecision(
          bands.flatMap((band) => sampled(band, random)),
          target,
        ).certified,
    );
    expect(
      mean(answers.map((answer) => answer !== null && precisionAt(answer.threshold) < target)),
    ).toBeLessThanOrEqual(0.05);
    expect(mean(answers.map(Boolean))).toBeGreaterThan(0.8);
  },
);

test.each([
  [0.8, 23],
  [0.9, 50],
  [0.95, 102],
])('certifying %d takes %d labelled flags, and says how many are lacking', (target, needed) => {
  const flags = (count) => [{ decision: 'flag', score: 0.9, label: 'unsupported', weight: 1, count }];
  expect(certifyPrecision(flags(needed - 1), target).certified).toBeNull();
  expect(certifyPrecision(flags(needed), target).certified).not.toBeNull();
  expect(labelsToCertify(flags(10), target)).toBe(needed - 10);
});

test('flags that are all right, beside heavy unlabelled ones, need more labels and not a better rule', () => {
  const flags = (count, weight, label) => ({ decision: 'flag', score: 1, label, weight, count });
  const rows = [flags(60, 2, 'unsupported'), flags(60, 2, null), flags(100, 100, null)];
  expect(certifyPrecision(rows, 0.9).certified).toBeNull();
  // It takes 50 of equal weight, and these 60 weigh as much as 1.2 of the heaviest.
  expect(labelsToCertify(rows, 0.9)).toBe(49);
});

test("equally good versions are seldom told apart on labels drawn by the first one's flags", () => {
  const random = seeded(5);
  const groups = [
    { a: true, b: true, size: 1500, drawn: 300, failures: 1300 },
    { a: true, b: false, size: 500, drawn: 100, failures: 200 },
    { a: false, b: true, size: 500, drawn: 8, failures: 200 },
    { a: false, b: false, size: 37_500, drawn: 600, failures: 400 },
  ];
  const samples = range(400).map(() => groups.flatMap((group) => sampled(group, random)));
  const told = (rows) => !holds(pairedShares(rows).caught, 0.5);
  expect(mean(samples.map(told))).toBeLessThanOrEqual(0.05);
  const unweighted = samples.map((rows) => rows.map((row) => ({ ...row, weight: 1 })));
  expect(mean(unweighted.map(told))).toBeGreaterThan(0.9);
  for (const figure of ['recall', 'precision']) {
    expect(mean(samples.map((rows) => holds(pairedDifferences(rows)[figure], 0)))).toBeGreaterThanOrEqual(
      0.95,
    );
  }
});

test('an alert seldom fires at its limit, and mostly at three times that', () => {
  const random = seeded(6);
  const firing = (rate, n) =>
    mean(
      range(2000).map(() => {
        const flag = range(n).filter(() => random() < rate).length;
        return (
          alertStates({ flag, passed: n - flag, abstain: 0 }, { rateLimit: 0.05, coverageFloor: 0.9 })
            .rate === 'firing'
        );
      }),
    );
  expect(firing(0.05, 100)).toBeLessThanOrEqual(0.01);
  expect(firing(0.15, 100)).toBeCloseTo(0.84, 1);
});
