import { isFailure, isSound, mass, total, type Row } from './sample.js';

const BINS = 20;
/** Bin widths for scores that lie close together, from the narrowest: 1e-9, 2e-9, 5e-9 and so on up to 0.01. */
const NARROW_STEPS = [9, 8, 7, 6, 5, 4, 3]
  .flatMap((digits) => [1, 2, 5].map((unit) => unit / 10 ** digits))
  .concat(0.01);
/** This share of a label's scores at either end does not widen the bins. */
const OUTLIERS = 0.05;

interface Bin {
  from: number;
  unsupported: number;
  supported: number;
}

/** The scores of the labels that a detector decided, without the outliers of either label. */
export function usualScores(rows: readonly Row[]): number[] {
  const decided = rows
    .filter(({ decision }) => decision === 'flag' || decision === 'pass')
    .sort((a, b) => a.score - b.score);
  return [isFailure, isSound].flatMap((counts) => {
    const all = total(decided, counts);
    let reached = 0;
    return decided.filter(counts).flatMap((row) => {
      const before = reached;
      reached += mass(row);
      return reached > OUTLIERS * all && before < (1 - OUTLIERS) * all ? row.score : [];
    });
  });
}

/** Where each bin starts: over the narrowest round range that holds `scores`, or else from 0 to 1. */
function edgesFor(scores: readonly number[]): number[] {
  const low = scores.reduce((least, score) => Math.min(least, score), 1);
  const high = scores.reduce((most, score) => Math.max(most, score), 0);
  const edges = (start: number, step: number) =>
    Array.from({ length: BINS }, (_, bin) => Number((start + bin * step).toFixed(9)));
  for (const step of low < high ? NARROW_STEPS : []) {
    // The chart has a tick at every fifth edge.
    const start = Math.min(Math.floor(low / (5 * step) + 1e-6) * 5 * step, 1 - BINS * step);
    if (high <= start + BINS * step + 1e-12) return edges(start, step);
  }
  return edges(0, 1 / BINS);
}

/** Weighted labels in 20 equal bins that fit the `usual` scores. The first and last also take what lies beyond. */
export function histogram(rows: readonly Row[], usual: readonly number[]): Bin[] {
  const bins = edgesFor(usual).map((from) => ({ from, unsupported: 0, supported: 0 }));
  for (const row of rows) {
    const bin = row.decision !== 'abstain' && (bins.findLast(({ from }) => from <= row.score) ?? bins[0]);
    if (bin && (row.label === 'unsupported' || row.label === 'supported')) bin[row.label] += mass(row);
  }
  return bins;
}

/** The scores that the bins span. */
export function spanOf(bins: readonly Bin[]): [from: number, to: number] {
  const [first = 0, second = 1] = bins.map(({ from }) => from);
  return [first, Number((first + bins.length * (second - first)).toFixed(9))];
}
