import fc from 'fast-check';
import { expect, test } from 'vitest';
import { curve } from '../../server/stats/curve.js';
import { metrics } from '../../server/stats/metrics.js';
import { bestF1, leastCost } from '../../server/stats/thresholds.js';

const rows = fc.array(
  fc.record({
    decision: fc.constantFrom('flag', 'pass', 'abstain'),
    score: fc.nat(10).map((n) => n / 10),
    label: fc.constantFrom('unsupported', 'supported', 'insufficient'),
    weight: fc.constant(1),
  }),
  { maxLength: 40, size: 'max' },
);
const always = (check) => fc.assert(fc.property(rows, check), { seed: 1, numRuns: 150 });

test('the order of rows changes no figure', () => {
  const all = (sample) => [metrics(sample), curve(sample), bestF1(sample)];
  always((sample) => {
    expect(all(sample.toReversed())).toEqual(all(sample));
  });
});

test('every interval holds its value, inside 0 and 1', () => {
  always((sample) => {
    for (const { low, value, high } of Object.values(metrics(sample)).filter(Boolean)) {
      const ordered = [0, low, value, high, 1];
      expect(ordered.toSorted((a, b) => a - b)).toEqual(ordered);
    }
  });
});

test('ROC AUC is the chance that a failure outscores a sound interaction', () => {
  always((sample) => {
    const scores = (label) =>
      sample.filter((row) => row.label === label && row.decision !== 'abstain').map(({ score }) => score);
    const pairs = scores('unsupported').flatMap((bad) =>
      scores('supported').map((good) => (Math.sign(bad - good) + 1) / 2),
    );
    const expected = pairs.length
      ? expect.closeTo(pairs.reduce((sum, win) => sum + win) / pairs.length, 10)
      : null;
    expect(curve(sample).rocAuc).toEqual(expected);
  });
});

test('abstaining instead of passing never raises recall', () => {
  always((sample) => {
    const timid = sample.map((row) => (row.decision === 'pass' ? { ...row, decision: 'abstain' } : row));
    expect(metrics(timid).recall).toEqual(metrics(sample).recall);
  });
});

test('no threshold beats the recommended ones, however close the scores lie', () => {
  const close = fc.array(
    fc.record({
      decision: fc.constantFrom('flag', 'pass', 'abstain'),
      score: fc.oneof(
        fc.nat(9).map((n) => (990 + n) / 1000),
        fc.double({ min: 0, max: 1, noNaN: true }),
      ),
      label: fc.constantFrom('unsupported', 'supported', 'insufficient', null),
      weight: fc.constantFrom(1, 2.5, 40),
      count: fc.integer({ min: 1, max: 3 }),
    }),
    { maxLength: 30, size: 'max' },
  );
  const check = (sample, miss) => {
    const at = (threshold) => {
      const sum = (label, flagged) =>
        sample
          .filter(
            (row) =>
              row.label === label && (row.decision !== 'abstain' && row.score >= threshold) === flagged,
          )
          .reduce((all, { weight, count }) => all + weight * count, 0);
      const [caught, alarms, missed] = [
        sum('unsupported', true),
        sum('supported', true),
        sum('unsupported', false),
      ];
      return { threshold, f1: (2 * caught) / (2 * caught + alarms + missed), cost: alarms + miss * missed };
    };
    const [f1, cost] = [bestF1(sample), leastCost(sample, { falseFlag: 1, miss })];
    if (!sample.some(({ label }) => label === 'unsupported')) return expect([f1, cost]).toEqual([null, null]);
    const all = [...new Set([0, 1, ...sample.map(({ score }) => score)])].sort((a, b) => b - a).map(at);
    const highest = (worth) => all.find((one) => worth(one) > Math.max(...all.map(worth)) - 1e-9);
    expect(f1.threshold).toBe(highest((one) => one.f1).threshold);
    expect(cost.threshold).toBe(highest((one) => -one.cost).threshold);
  };
  fc.assert(
    fc.property(close, fc.constantFrom(0.5, 5), (...given) => {
      check(...given);
    }),
    { seed: 1, numRuns: 300 },
  );
});
