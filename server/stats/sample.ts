import type { Side } from './interval.js';

export type Decision = 'flag' | 'pass' | 'abstain' | 'notEligible';
type Truth = 'unsupported' | 'supported' | 'insufficient';

/** `count` alike interactions (one, if absent). */
export interface Weighted {
  /** Null: no label counts for it. */
  label: Truth | null;
  /** One over its chance of being labelled. Null: it had no chance. */
  weight: number | null;
  count?: number;
}

export interface Row extends Weighted {
  decision: Decision;
  score: number;
}

export function mass(row: Weighted): number {
  return (row.weight ?? 0) * (row.count ?? 1);
}

/** The weighted total of the rows that `counts` picks. */
export function total<T extends Weighted>(rows: readonly T[], counts: (row: T) => boolean): number {
  return rows.reduce((sum, row) => (counts(row) ? sum + mass(row) : sum), 0);
}

export function unreachable(rows: readonly Weighted[]): boolean {
  return rows.some((row) => row.weight === null);
}

/** The side of a ratio made of the rows that `counts` picks, guarded for all of `rows`. */
export function side<T extends Weighted>(rows: readonly T[], counts: (row: T) => boolean): Side {
  let [sum, squares] = [0, 0];
  for (const row of rows) {
    if (!counts(row)) continue;
    sum += mass(row);
    squares += mass(row) * (row.weight ?? 0);
  }
  return { sum, squares, guard: guard(rows) };
}

/** The heaviest label seen, or the largest w such that w interactions weigh w or more. */
function guard(rows: readonly Weighted[]): number {
  let [heaviest, rank] = [1, 0];
  const heavy = rows.filter((row) => (row.weight ?? 0) > 1);
  for (const { weight, label, count = 1 } of heavy.sort((a, b) => (b.weight ?? 0) - (a.weight ?? 0))) {
    rank += count;
    heaviest = Math.max(heaviest, Math.min(weight ?? 0, label === null ? rank : Infinity));
  }
  return heaviest;
}

export const isFailure = (row: Weighted): boolean => row.label === 'unsupported';
export const isSound = (row: Weighted): boolean => row.label === 'supported';
export const isUndecided = (row: Weighted): boolean => row.label === 'insufficient';
