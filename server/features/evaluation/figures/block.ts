import { LABELS } from '../../../core/label.js';
import { VERDICTS } from '../../../core/result.js';
import { curve } from '../../../stats/curve.js';
import { histogram, usualScores } from '../../../stats/histogram.js';
import type { Estimate } from '../../../stats/interval.js';
import { metrics, precisionOf, ranges, rates, recallOf } from '../../../stats/metrics.js';
import { unreachable, type Row, type Weighted } from '../../../stats/sample.js';
import type { Basis, Block, Figure, Summary } from '../evaluation.js';
import { verdictOf } from '../scored.js';
import { decideClaim, toRows, type Reading, type Unit } from './units.js';

/**
 * Words for explaining why a figure is undefined. For the population they say "drawn", because the labelled set may
 * have labels that the draws lack.
 */
export function wordsForEmptyFigure(basis: Basis) {
  const [label, labelled] =
    basis === 'population' ? ['drawn label', 'drawn and labelled'] : ['label', 'labelled'];
  const decided = `nothing ${labelled} supported or unsupported`;
  return { label, labelled, decided, failure: `no ${label} is unsupported` };
}

/**
 * `rows` are all that could count in the figure. `empty` is the reason to give if they were sampled and none counts.
 */
export function figure(estimate: Estimate | null, empty: string, rows: readonly Weighted[] = []): Figure {
  const reason = unreachable(rows) ? 'part of the traffic has no drawn label yet' : empty;
  return estimate ?? { value: null, reason };
}

export function summarise(rows: Row[], basis: Basis): Summary {
  const { decided, failure } = wordsForEmptyFigure(basis);
  return {
    n: rows.reduce((sum, { label, count = 1 }) => (label ? sum + count : sum), 0),
    precision: figure(
      precisionOf(rows),
      `${decided} is flagged`,
      rows.filter(({ decision }) => decision === 'flag'),
    ),
    recall: figure(recallOf(rows), failure, rows),
  };
}

function tableOf(
  units: Unit[],
  { index, threshold }: Reading,
  worth: (unit: Unit) => number,
): Block['table'] {
  const zeros = () => Object.fromEntries(LABELS.map((label) => [label, 0]));
  const table = Object.fromEntries(VERDICTS.map((verdict) => [verdict, zeros()])) as Block['table'];
  for (const unit of units) {
    if (unit.label) table[verdictOf(unit, index, threshold)][unit.label] += worth(unit);
  }
  return table;
}

export function blockOf(units: Unit[], reading: Reading, basis: Basis, method: number): Block {
  const { labelled, decided, failure } = wordsForEmptyFigure(basis);
  const [rows, claiming] = [toRows(units, reading), toRows(units, reading, decideClaim)];
  const eligible = claiming.filter(({ decision }) => decision !== 'notEligible');
  const { n, precision, recall } = summarise(rows, basis);
  const { failureRate, insufficientShare, evidenceCoverage } = rates(claiming);
  const drawable = unreachable(rows) ? [] : rows;
  const { points, recallCeiling, averagePrecision, rocAuc } = curve(drawable);
  const { precision: precisionRange, recall: recallRange } = ranges(rows);
  return {
    n,
    table: tableOf(units, reading, ({ weight }) => weight ?? 0),
    precision,
    recall,
    f1: figure(metrics(rows).f1, `${failure}, and there is no false alarm`, rows),
    roc_auc: rocAuc,
    average_precision: averagePrecision,
    counts: tableOf(units, reading, () => 1),
    failure_rate: figure(failureRate, `${decided} makes a claim`, eligible),
    insufficient_share: figure(insufficientShare, `nothing ${labelled} makes a claim`, eligible),
    evidence_coverage: units.some(({ notRun }) => notRun) ? null : evidenceCoverage,
    recall_decided: figure(recallOf(rows, ['pass']), `it decided no ${labelled} failure`, rows),
    ranges: { precision: precisionRange, recall: recallRange, failure_rate: ranges(claiming).failureRate },
    curve: points.map((point) => ({ ...point, recall: point.recall * (recallCeiling ?? 1) })),
    histogram: histogram(drawable, method > 1 ? usualScores(unreachable(rows) ? [] : claiming) : []),
  };
}
