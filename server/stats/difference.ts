// Differences between two independent groups, such as two releases of an agent.
import jStat from 'jstat';
import { ratio, type Estimate } from './interval.js';
import { side, type Weighted } from './sample.js';

/** The weighted share of the labelled rows that `counts` picks. Null if none is labelled. */
export function shareOf<T extends Weighted>(
  rows: readonly T[],
  counts: (row: T) => boolean,
): Estimate | null {
  return ratio(
    side(rows, (row) => row.label !== null && counts(row)),
    side(rows, (row) => row.label !== null && !counts(row)),
  );
}

/** b minus a. The limits come from the two intervals by MOVER (Zou and Donner, 2008). */
export function difference(a: Estimate, b: Estimate): Estimate {
  const value = b.value - a.value;
  return {
    value,
    low: value - Math.hypot(b.value - b.low, a.high - a.value),
    high: value + Math.hypot(b.high - b.value, a.value - a.low),
  };
}

/** 1 or -1 if the whole interval lies on that side of zero, else 0. */
export const direction = ({ low, high }: Estimate): number => Number(low > 0) - Number(high < 0);

/** The normal quantiles of a two-sided 5% test and of 80% power, added. */
const POWER = 1.96 + 0.84;
/** What unequal weights cost a stratified sample, if its strata tell nothing about the failures. */
const DESIGN_EFFECT = 1.15;

/** The rise from `rate` that samples of these sizes would show four times in five. At most 1. */
export function detectable(rate: number, [a, b]: readonly [number, number]): number {
  let rise = 0;
  for (let step = 0; step < 30; step++) {
    const higher = Math.min(1, rate + rise);
    const variance = (rate * (1 - rate)) / a + (higher * (1 - higher)) / b;
    // The last terms stand for the one label by which each exact interval is wider than a normal one.
    rise = POWER * Math.sqrt(DESIGN_EFFECT * variance) + 1 / a + 1 / b;
  }
  return Math.min(1, rise);
}

/** Two mixes differ only if at least this share would have to move to make them the same. */
const NOTABLE = 0.05;

/** Whether the groups' counts by category differ notably, and by more than chance (a chi-squared test at 5%). */
export function mixesDiffer(counts: readonly (readonly [number, number])[]): boolean {
  const seen = counts.filter(([a, b]) => a + b > 0);
  const sum = (term: (a: number, b: number) => number) => seen.reduce((all, [a, b]) => all + term(a, b), 0);
  const [ofA, ofB] = [sum((a) => a), sum((_, b) => b)];
  if (seen.length < 2 || !ofA || !ofB) return false;
  const moved = sum((a, b) => Math.abs(a / ofA - b / ofB)) / 2;
  const statistic = sum((a, b) => (a * ofB - b * ofA) ** 2 / (a + b)) / (ofA * ofB);
  return moved >= NOTABLE && jStat.chisquare.cdf(statistic, seen.length - 1) > 0.95;
}
