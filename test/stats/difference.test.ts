import { expect, test } from 'vitest';
import { failureShares } from '../../server/stats/design.js';
import { detectable, difference, direction, mixesDiffer } from '../../server/stats/difference.js';
import { range } from '../support/records.js';
import { seeded } from '../support/traffic.js';

test('MOVER gives the interval of Newcombe (1998) for 56 of 70 against 48 of 80', () => {
  const found = difference(
    { value: 0.6, low: 0.4905, high: 0.7004 },
    { value: 0.8, low: 0.6918, high: 0.877 },
  );
  expect(found).toEqual({
    value: expect.closeTo(0.2),
    low: expect.closeTo(0.0524, 3),
    high: expect.closeTo(0.3339, 3),
  });
  expect([found, { low: -1, high: 0 }, { low: -1, high: -0.1 }].map(direction)).toEqual([1, 0, -1]);
});

test('more labels detect a smaller difference, and the shares of a draw add up', () => {
  const random = seeded(1);
  for (const _ of range(200)) {
    const [rate, n] = [random() / 2, 20 + Math.floor(random() * 1000)];
    expect(detectable(rate, [2 * n, 2 * n])).toBeLessThan(detectable(rate, [n, n]));
    const sizes = range(5).map((place) => Math.floor(random() * 3) * n + Number(place === 4));
    const shares = failureShares(sizes);
    expect(shares.reduce((sum, share) => sum + share)).toBeCloseTo(1);
    expect(shares[4]).toBeCloseTo(sizes[4] / sizes.reduce((sum, size) => sum + size));
  }
});

// prettier-ignore
test.for([
  ['a large shift', [[80, 20], [20, 80]], true],
  ['a shift that chance explains', [[6, 4], [4, 6]], false],
  ['a sure but slight shift', [[51_000, 49_000], [49_000, 51_000]], false],
  ['one category', [[10, 90], [0, 0]], false],
])('mixes differ: %s', ([, counts, differ]) => {
  expect(mixesDiffer(counts)).toBe(differ);
});
