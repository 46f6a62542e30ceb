// What changes from a sample's first version to its second. Pure, like `measure`.
import { mcnemar } from '../../stats/interval.js';
import { pairedDifferences, pairedShares, type PairedRow } from '../../stats/paired.js';
import { unreachable } from '../../stats/sample.js';
import type { Basis, Comparison } from './evaluation.js';
import { figure, wordsForEmptyFigure } from './figures/block.js';
import { keepDifferencesPossible } from './figures/known-limits.js';
import { labelledUnits, populationOf, possibilities, weighted, type Unit } from './figures/units.js';
import { methodOf, type Sample } from './sample.js';
import { flags, isBroken, isFixed } from './scored.js';

function paired(units: Unit[]): PairedRow[] {
  return units
    .flatMap(possibilities)
    .map((unit) => ({ a: flags(unit, 0), b: flags(unit, 1), ...weighted(unit) }));
}

const disagreeing = (rows: PairedRow[]) => rows.filter(({ a, b }) => a !== b);

/** Unless `wanted` is given, the basis is the population whenever every disagreement had a chance of a label. */
export function measureChange(sample: Sample, wanted?: Basis): Omit<Comparison, 'a' | 'b'> {
  const { units, framed } = populationOf(sample);
  const [covered, wider] = [paired(units), paired(framed)];
  // A draw of disagreements is enough to test newer interactions too, though it gives no recall for them.
  const drawn = unreachable(disagreeing(wider)) ? covered : wider;
  const basis = wanted ?? (drawn.length && !unreachable(disagreeing(drawn)) ? 'population' : 'labelled');
  const labelled = paired(labelledUnits(sample.rows));
  const [tested, sized] = basis === 'population' ? [drawn, covered] : [labelled, labelled];

  const [fixed, broken] = [sample.rows.filter(isFixed), sample.rows.filter(isBroken)];
  const weights = tested.flatMap(({ label, weight }) => (label && weight ? [weight] : []));
  const equal = weights.every((weight) => Math.abs(weight / (weights[0] ?? 1) - 1) < 1e-9);
  const [shares, differences] = [pairedShares(tested), pairedDifferences(sized)];
  const { labelled: known, decided, failure } = wordsForEmptyFigure(basis);
  const change = {
    fixed: fixed.map(({ interaction }) => interaction),
    broken: broken.map(({ interaction }) => interaction),
    p_value: equal ? mcnemar(fixed.length, broken.length) : null,
    basis,
    caught_share: figure(shares.caught, `both versions flag the same ${known} failures`, disagreeing(tested)),
    false_flag_share: figure(
      shares.falseFlags,
      `both versions raise the same ${known} false alarms`,
      disagreeing(tested),
    ),
    recall_difference: figure(differences.recall, failure, sized),
    precision_difference: figure(
      differences.precision,
      `a version flags ${decided}`,
      sized.filter(({ a, b }) => a || b),
    ),
    disagreements: sample.disagreements,
  };
  return basis === 'population' && methodOf(sample) > 1 ? keepDifferencesPossible(change, units) : change;
}
