// SAYDO_COVERAGE_SEEDS=2000 runs it at full size, and prints the figures that the manual gives.
import { expect, test } from 'vitest';
import { range } from '../../support/records.js';
import { holds, mean, seeded } from '../../support/traffic.js';
import { compared, release } from './simulation.js';

const FULL = Number(process.env.SAYDO_COVERAGE_SEEDS ?? 0);
const options = { timeout: 60_000 + 100 * FULL };

function simulate(a, b, size) {
  const random = seeded(size);
  return range(FULL || 120).map(() => compared([release(random, a), release(random, b)], size));
}

function report(name, figures) {
  if (FULL) console.log(name, figures);
  return figures;
}

const BLIND = { caught: 0.2, unclaimed: 0.5, alarms: 0.01 };
const NOISY = { caught: 0.9, alarms: 0.15 };

test.for([
  ['equal, judged alike', { failing: 0.1 }, { failing: 0.1 }, 200],
  ['equal and rare', { failing: 0.03 }, { failing: 0.03 }, 400],
  ['equal, with most failures of B missed', { failing: 0.15 }, { failing: 0.15, ...BLIND }, 400],
  ['equal, with many false alarms on B', { failing: 0.1 }, { failing: 0.1, ...NOISY }, 200],
  ['equal, of unequal size, with few labels', { failing: 0.3, n: 150 }, { failing: 0.3, ...BLIND }, 60],
  ['B better, but flagged more', { failing: 0.19, ...BLIND }, { failing: 0.04, ...NOISY }, 400],
  ['B worse, but flagged less', { failing: 0.05, ...NOISY }, { failing: 0.2, ...BLIND }, 400],
])('%s: the intervals hold, and no false difference is called', options, ([name, a, b, size]) => {
  const runs = simulate(a, b, size);
  const truth = b.failing - a.failing;
  const right = truth > 0 ? 'a_better' : truth < 0 ? 'b_better' : 'unclear';
  const figures = report(name, {
    difference: mean(runs.map(({ difference }) => holds(difference, truth))),
    rates: mean(
      runs.flatMap((run) => [holds(run.a.failed_share, a.failing), holds(run.b.failed_share, b.failing)]),
    ),
    wrong: mean(runs.map(({ conclusion }) => conclusion !== right && conclusion !== 'unclear')),
    right: mean(runs.map(({ conclusion }) => conclusion === right)),
  });
  expect(figures.difference).toBeGreaterThanOrEqual(0.95);
  expect(figures.rates).toBeGreaterThanOrEqual(0.95);
  expect(figures.wrong).toBeLessThanOrEqual(0.05);
  expect(figures.right).toBeGreaterThanOrEqual(0.9);
  expect(Math.abs(mean(runs.map(({ difference }) => difference.value)) - truth)).toBeLessThan(0.025);
});

test('a release that only loses the logs of its failures does not win', options, () => {
  const runs = simulate({ failing: 0.2 }, { failing: 0.2, unlogged: 0.9 }, 400);
  const { seems, wins } = report('lost logs', {
    seems: mean(runs.map(({ difference }) => difference.high < 0)),
    wins: mean(runs.map(({ conclusion }) => conclusion === 'b_better')),
  });
  expect(seems).toBeGreaterThan(0.95);
  expect(wins).toBeLessThanOrEqual(0.05);
});

test.for([
  ['a fair detector', {}, 200],
  ['a detector that tells nothing', { caught: 0.1, alarms: 0.1, unclaimed: 0.2 }, 200],
  ['a detector that tells nothing', { caught: 0.1, alarms: 0.1, unclaimed: 0.2 }, 800],
])(
  'the promised difference is found about four times in five, or more: %s %j %i',
  options,
  ([name, detector, size]) => {
    const a = { failing: 0.1, ...detector };
    const { next } = compared([release(seeded(1), a), release(seeded(2), a)], 0);
    const { detects } = next.options.find((option) => option.size === size);
    const runs = simulate(a, { ...a, failing: 0.1 + detects }, size);
    const { power } = report(name, {
      size,
      detects,
      power: mean(runs.map((run) => run.conclusion === 'a_better')),
    });
    expect(power).toBeGreaterThanOrEqual(0.75);
  },
);
