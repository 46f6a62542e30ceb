import { ratio, type Estimate, type Side } from './interval.js';
import { isFailure, isSound, side, unreachable, type Weighted } from './sample.js';

/** Whether each of two versions flags an interaction. */
export interface PairedRow extends Weighted {
  a: boolean;
  b: boolean;
}

/**
 * Among the failures that only one version flags, the share that B flags; and the same for false flags. The
 * versions differ only if an interval excludes one half.
 */
export function pairedShares(rows: readonly PairedRow[]): {
  caught: Estimate | null;
  falseFlags: Estimate | null;
} {
  const onlyA = rows.filter(({ a, b }) => a && !b);
  const onlyB = rows.filter(({ a, b }) => b && !a);
  const share = (counts: (row: Weighted) => boolean) =>
    unreachable(onlyA) || unreachable(onlyB) ? null : ratio(side(onlyB, counts), side(onlyA, counts));
  return { caught: share(isFailure), falseFlags: share(isSound) };
}

/** The 97.5th percentile of the normal distribution. */
const Z = 1.959963985;

/** The labels of one value among the interactions that the same versions flag. The first three are 0 or 1. */
interface Cell extends Side {
  a: number;
  b: number;
  failed: number;
  unreachable: boolean;
}

/** A difference, and how much one unit of weight in a cell moves it. Nothing, if a denominator is 0. */
type Linearised = (cells: Cell[]) => { value: number; influence: (cell: Cell) => number } | undefined;

const sumOver = (cells: Cell[], factor: (cell: Cell) => number) =>
  cells.reduce((sum, cell) => sum + cell.sum * factor(cell), 0);

const recallChange: Linearised = (cells) => {
  const failures = sumOver(cells, () => 1);
  if (!failures) return undefined;
  const value = sumOver(cells, ({ a, b }) => b - a) / failures;
  return { value, influence: ({ a, b }) => (b - a - value) / failures };
};

const precisionChange: Linearised = (cells) => {
  const [flagsA, flagsB] = [sumOver(cells, ({ a }) => a), sumOver(cells, ({ b }) => b)];
  if (!flagsA || !flagsB) return undefined;
  const ofA = sumOver(cells, ({ a, failed }) => a * failed) / flagsA;
  const ofB = sumOver(cells, ({ b, failed }) => b * failed) / flagsB;
  return {
    value: ofB - ofA,
    influence: ({ a, b, failed }) => (b * (failed - ofB)) / flagsB - (a * (failed - ofA)) / flagsA,
  };
};

/**
 * The widest limits among the data as it is, and the data with one hypothetical label added to each cell in
 * turn.
 */
function guarded(cells: Cell[], change: Linearised): Estimate | null {
  const observed = change(cells);
  if (!observed || cells.some((cell) => cell.unreachable)) return null;
  const withGuard = (cell: Cell) => ({
    ...cell,
    sum: cell.sum + cell.guard,
    squares: cell.squares + cell.guard ** 2,
  });
  const variants = cells.map((one) => cells.map((cell) => (cell === one ? withGuard(cell) : cell)));
  const limits = [cells, ...variants].flatMap((variant) => {
    const { value, influence } = change(variant) ?? observed;
    const margin = Z * Math.sqrt(variant.reduce((sum, cell) => sum + influence(cell) ** 2 * cell.squares, 0));
    return [value - margin, value + margin];
  });
  return {
    value: observed.value,
    low: Math.max(-1, Math.min(...limits)),
    high: Math.min(1, Math.max(...limits)),
  };
}

/** B minus A. These say how large a change is; only `pairedShares` says whether there is one. */
export function pairedDifferences(
  rows: readonly PairedRow[],
): Record<'recall' | 'precision', Estimate | null> {
  const cells = [0, 1].flatMap((a) =>
    [0, 1].flatMap((b) => {
      const group = rows.filter((row) => Number(row.a) === a && Number(row.b) === b);
      return [isSound, isFailure].map((counts, failed): Cell => ({
        a,
        b,
        failed,
        unreachable: unreachable(group),
        ...side(group, counts),
      }));
    }),
  );
  return {
    recall: guarded(
      cells.filter(({ failed }) => failed),
      recallChange,
    ),
    precision: guarded(
      cells.filter(({ a, b }) => a || b),
      precisionChange,
    ),
  };
}
