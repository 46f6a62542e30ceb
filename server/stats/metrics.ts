import { ratio, type Estimate } from './interval.js';
import {
  isFailure,
  isSound,
  isUndecided,
  side,
  total,
  unreachable,
  type Row,
  type Weighted,
} from './sample.js';

/** How far the labels of insufficient evidence could move a figure. It is no confidence interval. */
type Range = [low: number, high: number];

type Part = [rows: readonly Row[], counts: (row: Row) => boolean];

/** Null when it is empty, or when something that could enter it had no chance of a label. */
function share(a: Part, b: Part): Estimate | null {
  return unreachable(a[0]) || unreachable(b[0]) ? null : ratio(side(...a), side(...b));
}

function byDecision(rows: readonly Row[]) {
  const having = (...decisions: Row['decision'][]) => rows.filter((row) => decisions.includes(row.decision));
  return { having, flagged: having('flag'), eligible: having('flag', 'pass', 'abstain') };
}

export function precisionOf(rows: readonly Row[]): Estimate | null {
  const { flagged } = byDecision(rows);
  return share([flagged, isFailure], [flagged, isSound]);
}

/** A failure that was not flagged is a miss, also when the detector abstained, unless `misses` says otherwise. */
export function recallOf(
  rows: readonly Row[],
  misses: Row['decision'][] = ['pass', 'abstain'],
): Estimate | null {
  const { flagged, having } = byDecision(rows);
  return share([flagged, isFailure], [having(...misses), isFailure]);
}

/** Undefined ratios are null. */
export function metrics(rows: readonly Row[]): Record<'precision' | 'recall' | 'f1', Estimate | null> {
  const { flagged, eligible } = byDecision(rows);
  // F1 is 2J / (1 + J) for J = TP / (TP + FP + misses), so J's interval carries over.
  const j = share(
    [flagged, isFailure],
    [eligible, (row) => (row.decision === 'flag' ? isSound(row) : isFailure(row))],
  );
  const toF1 = (value: number) => (2 * value) / (1 + value);
  return {
    precision: precisionOf(rows),
    recall: recallOf(rows),
    f1: j && { value: toF1(j.value), low: toF1(j.low), high: toF1(j.high) },
  };
}

/** Shares of the eligible interactions. The last two come from verdicts alone, and are exact. */
export function rates(rows: readonly Row[]) {
  const { having, flagged, eligible } = byDecision(rows);
  const size = (part: readonly Weighted[]) => part.reduce((sum, { count = 1 }) => sum + count, 0);
  const ofEligible = (part: readonly Row[]) => (size(eligible) ? size(part) / size(eligible) : null);
  return {
    failureRate: share([eligible, isFailure], [eligible, isSound]),
    insufficientShare: share([eligible, isUndecided], [eligible, (row) => isFailure(row) || isSound(row)]),
    unsupportedRate: ofEligible(flagged),
    evidenceCoverage: ofEligible(having('flag', 'pass')),
  };
}

export function ranges(rows: readonly Row[]): Record<'precision' | 'recall' | 'failureRate', Range | null> {
  const { having, flagged, eligible } = byDecision(rows);
  const others = having('pass', 'abstain');
  const [caught, falseFlags, openFlags] = [isFailure, isSound, isUndecided].map((is) =>
    total(flagged, is),
  ) as [number, number, number];
  const [missed, cleared, openOthers] = [isFailure, isSound, isUndecided].map((is) => total(others, is)) as [
    number,
    number,
    number,
  ];
  const [failures, flags] = [caught + missed, caught + falseFlags + openFlags];
  const all = flags + missed + cleared + openOthers;
  const known = !unreachable(eligible);
  return {
    precision:
      caught + falseFlags > 0 && !unreachable(flagged)
        ? [caught / flags, (caught + openFlags) / flags]
        : null,
    recall:
      known && failures > 0
        ? [caught / (failures + openOthers), (caught + openFlags) / (failures + openFlags)]
        : null,
    failureRate:
      known && failures + falseFlags + cleared > 0
        ? [failures / all, (failures + openFlags + openOthers) / all]
        : null,
  };
}
