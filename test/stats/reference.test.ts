// Expected values come from scipy, scikit-learn and statsmodels; see fixtures/README.md.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cohensKappa, krippendorffsAlpha } from '../../server/stats/agreement.js';
import { alertStates } from '../../server/stats/alert.js';
import { curve } from '../../server/stats/curve.js';
import { allocate, inclusion, stratumShares } from '../../server/stats/design.js';
import { betaQuantile, mcnemar, ratio } from '../../server/stats/interval.js';
import { metrics, ranges, rates, recallOf } from '../../server/stats/metrics.js';
import { pairedDifferences, pairedShares } from '../../server/stats/paired.js';
import { total } from '../../server/stats/sample.js';
import { bestF1, certifyPrecision, GRID, leastCost } from '../../server/stats/thresholds.js';

const { groups } = JSON.parse(readFileSync('fixtures/statistics/reference-vectors.json', 'utf8'));

/** The same structure, with every number matching to 1e-8. An estimate's keys get our names. */
function near(value) {
  if (typeof value === 'number') return expect.closeTo(value, 7.7);
  if (Array.isArray(value)) return value.map(near);
  if (value === null || typeof value !== 'object') return value;
  const names = { estimate: 'value', lower: 'low', upper: 'high' };
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [names[key] ?? key, near(item)]));
}

const decided = (rows) => rows.map((row) => ({ ...row, decision: row.verdict }));
const equal = (n) => ({ sum: n, squares: n, guard: 1 });
const byKey = (keys, value) => Object.fromEntries(keys.map((key) => [key, value(key)]));

/** For each group, what we compute from a case's input, in the shape of its expected value. */
const COMPUTE = {
  betaQuantile: ({ p, a, b }) => ({ x: betaQuantile(p, a, b) }),
  proportion: ({ x, n }) => {
    const share = ratio(equal(x), equal(n - x));
    return { exact: share && [share.low, share.high] };
  },
  ratioInterval: ({ a, va, ga, b, vb, gb }) => ({
    result: ratio({ sum: a, squares: va, guard: ga }, { sum: b, squares: vb, guard: gb }),
  }),
  allocation: ({ sizes, budget }) => ({ labels: allocate(sizes, stratumShares(sizes), budget) }),
  inclusion: ({ draws }) => {
    const probability = inclusion(draws.map(({ counted, size }) => counted / size));
    return { probability, weight: probability ? 1 / probability : null };
  },
  metrics: (input) => {
    const rows = decided(input.rows);
    const { precision, recall, failureRate } = ranges(rows);
    return {
      table: byKey(['flag', 'pass', 'abstain', 'notEligible'], (decision) =>
        byKey(['unsupported', 'supported', 'insufficient'], (label) =>
          total(rows, (row) => row.decision === decision && row.label === label),
        ),
      ),
      ...metrics(rows),
      ...rates(rows),
      recallDecided: recallOf(rows, ['pass']),
      recallAll: recallOf(rows, ['pass', 'abstain', 'notEligible']),
      precisionRange: precision,
      recallRange: recall,
      failureRateRange: failureRate,
    };
  },
  curves: ({ rows }) => curve(decided(rows)),
  thresholds: ({ rows, targetPrecision, costFalseFlag, costMiss }) => ({
    bestF1: bestF1(decided(rows), GRID),
    minCost: leastCost(decided(rows), { falseFlag: costFalseFlag, miss: costMiss }, GRID),
    ...certifyPrecision(decided(rows), targetPrecision),
  }),
  mcnemar: ({ onlyA, onlyB }) => ({ p: mcnemar(onlyA, onlyB) }),
  paired: (input) => {
    const rows = input.rows
      .filter(({ a, b }) => a !== 'notEligible' || b !== 'notEligible')
      .map((row) => ({ ...row, a: row.a === 'flag', b: row.b === 'flag' }));
    const [{ caught, falseFlags }, { recall, precision }] = [pairedShares(rows), pairedDifferences(rows)];
    return {
      caughtShare: caught,
      falseFlagShare: falseFlags,
      recallDifference: recall,
      precisionDifference: precision,
    };
  },
  kappa: ({ a, b }) => {
    const pairs = a.map((label, index) => [label, b[index]]).filter((pair) => !pair.includes(null));
    return { n: pairs.length, ...cohensKappa(pairs) };
  },
  alpha: ({ units }) => ({ alpha: krippendorffsAlpha(units.map((labels) => labels.filter(Boolean))) }),
  alert: (input) => alertStates(input, input),
};

for (const [group, { cases }] of Object.entries(groups)) {
  // Wilson's interval is there for comparison only.
  test.each(cases)(`${group}: $name`, ({ input, expected }) => {
    expect(COMPUTE[group](input)).toEqual(near({ ...expected, wilson: undefined }));
  });
}
