// Once most interactions are labelled, drawn or not, the labels set limits on an estimate.
import { ranges } from '../../../stats/metrics.js';
import type { Block, Comparison, Figure, Summary } from '../evaluation.js';
import { summarise } from './block.js';
import { decide, decideClaim, possibilities, sizeOf, toRows, type Reading, type Unit } from './units.js';

/** The interval only ever widens, so it holds the truth as often as before. */
function within(figure: Figure, range?: [low: number, high: number] | null): Figure {
  if (figure.value === null || !range) return figure;
  const value = Math.min(range[1], Math.max(range[0], figure.value));
  if (Math.abs(value - figure.value) < 1e-9) return figure;
  return { value, low: Math.min(figure.low, value), high: Math.max(figure.high, value) };
}

/** The values that the figures can take, whatever the unlabelled units are. Null unless most are labelled. */
function possible(units: Unit[], reading: Reading, read = decide) {
  if (2 * sizeOf(units.filter(({ row }) => row)) <= sizeOf(units)) return null;
  // `ranges` lets undecided labels go either way. Here that role is given to what has no label.
  const known = units
    .filter(({ row }) => row?.label !== 'insufficient_evidence')
    .map((unit): Unit => ({ ...unit, weight: 1, label: unit.row?.label ?? 'insufficient_evidence' }));
  return ranges(toRows(known, reading, read));
}

function possibleSummary(summary: Summary, units: Unit[], reading: Reading) {
  const flagged = units.flatMap(possibilities).filter((unit) => decide(unit, reading).decision === 'flag');
  return {
    precision: within(summary.precision, possible(flagged, reading)?.precision),
    recall: within(summary.recall, possible(units, reading)?.recall),
  };
}

/** Moves an estimate that the labels rule out to the nearest value that they allow. */
export function keepPossible(block: Block, units: Unit[], reading: Reading): Block {
  const { precision, recall } = possibleSummary(block, units, reading);
  const [p, r] = [precision.value ?? 0, recall.value ?? 0];
  const f1 = (2 * p * r) / (p + r);
  return {
    ...block,
    precision,
    recall,
    f1: within(block.f1, p && r ? [f1, f1] : null),
    failure_rate: within(block.failure_rate, possible(units, reading, decideClaim)?.failureRate),
  };
}

/** Keeps each difference equal to that of the two versions' figures, when either was moved. */
export function keepDifferencesPossible(change: Omit<Comparison, 'a' | 'b'>, units: Unit[]) {
  const of = (index: number) =>
    possibleSummary(summarise(toRows(units, { index }), 'population'), units, { index });
  const [a, b] = [of(0), of(1)];
  const difference = (name: 'precision' | 'recall') => {
    const [from, to] = [a[name].value, b[name].value];
    return within(change[`${name}_difference`], from === null || to === null ? null : [to - from, to - from]);
  };
  return {
    ...change,
    recall_difference: difference('recall'),
    precision_difference: difference('precision'),
  };
}
