// Expected values come from scikit-learn, statsmodels and NLTK; see fixtures/README.md.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cohensKappa, krippendorffsAlpha } from '../../server/stats/agreement.js';

const { groups } = JSON.parse(readFileSync('fixtures/statistics/reference-vectors.json', 'utf8'));
const near = (value) => (value === null ? null : expect.closeTo(value, 7.7));

test.each(groups.kappa.cases)('kappa: $name', ({ input: { a, b }, expected: { observed, kappa } }) => {
  const pairs = a.map((label, at) => [label, b[at]]).filter((pair) => !pair.includes(null));
  expect(cohensKappa(pairs)).toEqual({
    observed: near(observed),
    kappa: kappa && { value: near(kappa.estimate), low: near(kappa.lower), high: near(kappa.upper) },
  });
});

test.each(groups.alpha.cases)('alpha: $name', ({ input, expected }) => {
  expect(krippendorffsAlpha(input.units.map((labels) => labels.filter(Boolean)))).toEqual(
    near(expected.alpha),
  );
});

test('neither depends on the order of items or reviewers, and kappa lies within its limits', () => {
  const label = fc.constantFrom('supported', 'unsupported', 'insufficient');
  fc.assert(
    fc.property(fc.array(fc.tuple(label, label), { maxLength: 40 }), (pairs) => {
      const turned = pairs.map((pair) => pair.toReversed()).toReversed();
      const { kappa } = cohensKappa(pairs);
      expect(cohensKappa(turned).kappa).toEqual(kappa);
      expect(krippendorffsAlpha(turned)).toEqual(near(krippendorffsAlpha(pairs)));
      const ordered = kappa ? [-1, kappa.low, kappa.value, kappa.high, 1] : [];
      expect(ordered).toEqual(ordered.toSorted((x, y) => x - y));
    }),
    { seed: 1, numRuns: 100 },
  );
});
