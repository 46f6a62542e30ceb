import { lowerLimit, type Side } from './interval.js';
import { isFailure, isSound, side, total, unreachable, type Row } from './sample.js';

/** Hundredths from 1 down to 0. Certification's promise needs thresholds that are fixed before any label is read. */
export const GRID = Array.from({ length: 101 }, (_, step) => (100 - step) / 100);

/** Certification is one-sided. */
const TAIL = 0.05;

const eligible = (rows: readonly Row[]) => rows.filter(({ decision }) => decision !== 'notEligible');

/** A score equal to the threshold flags. An abstention never does. */
function flaggedAt(rows: readonly Row[], threshold: number): Row[] {
  return rows.filter(
    ({ decision, score }) => (decision === 'flag' || decision === 'pass') && score >= threshold,
  );
}

/**
 * Tries `candidates` from high to low, so that ties go to the highest. By default they are 1 and every labelled score.
 * Null when no failure is labelled. The value is tuned on these labels, so it is optimistic.
 */
function maximise(
  rows: readonly Row[],
  worth: (caught: number, falseFlags: number, missed: number) => number,
  candidates?: readonly number[],
) {
  const failures = total(eligible(rows), isFailure);
  if (failures === 0 || unreachable(eligible(rows))) return null;
  const unflagged = flaggedAt(rows, 0)
    .filter((row) => isFailure(row) || isSound(row))
    .sort((a, b) => a.score - b.score);
  let [caught, falseFlags, best] = [0, 0, { threshold: 1, value: -Infinity }];
  for (const threshold of candidates ?? [1, ...unflagged.map(({ score }) => score).reverse()]) {
    const flagged = unflagged.splice(unflagged.findLastIndex(({ score }) => score < threshold) + 1);
    caught += total(flagged, isFailure);
    falseFlags += total(flagged, isSound);
    const value = worth(caught, falseFlags, failures - caught);
    if (value > best.value + 1e-9) best = { threshold, value };
  }
  return best;
}

export function bestF1(
  rows: readonly Row[],
  candidates?: readonly number[],
): { threshold: number; f1: number } | null {
  const best = maximise(
    rows,
    (caught, falseFlags, missed) => (2 * caught) / (2 * caught + falseFlags + missed),
    candidates,
  );
  return best && { threshold: best.threshold, f1: best.value };
}

export function leastCost(
  rows: readonly Row[],
  costs: { falseFlag: number; miss: number },
  candidates?: readonly number[],
): { threshold: number; cost: number } | null {
  const best = maximise(
    rows,
    (_, falseFlags, missed) => -(costs.falseFlag * falseFlags + costs.miss * missed),
    candidates,
  );
  return best && { threshold: best.threshold, cost: Math.abs(best.value) };
}

/** The lower limit of precision if `share` of these labels were failures. */
function limitIf(share: number, { sum, squares, guard }: Side): number {
  const part = (of: number) => ({ sum: of * sum, squares: of * squares, guard });
  return lowerLimit(part(share), part(1 - share), TAIL);
}

/** The search starts where there are enough labels to certify a precision this good. */
const hopedFor = (target: number) => 1 - (1 - target) / 4;

interface Certified {
  threshold: number;
  precisionLower: number;
  precision: number;
  recall: number;
}

/**
 * The lowest threshold whose precision is at least `target` at 95% confidence, by fixed-sequence testing. The
 * start is chosen without reading the labels' values, and the search stops at the first failed test, so it
 * needs no correction for multiple tests. `start` is null when there are too few labels to begin.
 */
export function certifyPrecision(
  rows: readonly Row[],
  target: number,
): { start: number | null; certified: Certified | null } {
  if (unreachable(eligible(rows))) return { start: null, certified: null };
  // Thresholds with no score between them flag the same rows, and share one test.
  const steps: { highest: number; lowest: number; flagged: Row[] }[] = [];
  for (const threshold of GRID) {
    const [flagged, last] = [flaggedAt(rows, threshold), steps.at(-1)];
    if (last?.flagged.length === flagged.length) last.lowest = threshold;
    else steps.push({ highest: threshold, lowest: threshold, flagged });
  }
  const first = steps.findIndex(
    ({ flagged }) =>
      limitIf(
        hopedFor(target),
        side(flagged, (row) => row.label !== null),
      ) >= target,
  );
  if (first === -1) return { start: null, certified: null };

  const failures = total(eligible(rows), isFailure);
  let certified: Certified | null = null;
  for (const { lowest, flagged } of steps.slice(first)) {
    const [caught, falseFlags] = [side(flagged, isFailure), side(flagged, isSound)];
    const precisionLower = lowerLimit(caught, falseFlags, TAIL);
    if (precisionLower < target) break;
    const precision = caught.sum / (caught.sum + falseFlags.sum || 1);
    certified = { threshold: lowest, precisionLower, precision, recall: caught.sum / (failures || 1) };
  }
  return { start: steps[first]?.highest ?? null, certified };
}

const MOST_LABELS = 100_000;

/** How many equally weighted flags certify `target` when `share` of them are right. */
function flagsToCertify(share: number, target: number): number {
  const enough = (n: number) => limitIf(share, { sum: n, squares: n, guard: 1 }) >= target;
  if (!enough(MOST_LABELS)) return Infinity;
  let [low, high] = [0, MOST_LABELS];
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (enough(middle)) high = middle;
    else low = middle;
  }
  return high;
}

/**
 * Roughly how many more labelled flags would certify `target`, if they turn out like those so far. Null when no
 * threshold is precise enough on these labels, so that more of them would not help.
 */
export function labelsToCertify(rows: readonly Row[], target: number): number | null {
  const seen = new Map<string, Side & { precision: number }>();
  for (const threshold of GRID.slice(0, -1)) {
    const flagged = flaggedAt(rows, threshold);
    const labels = side(flagged, (row) => isFailure(row) || isSound(row));
    if (labels.sum === 0) continue;
    const step = { ...labels, precision: total(flagged, isFailure) / labels.sum };
    seen.set(JSON.stringify(step), step);
  }
  const needs = [...seen.values()].flatMap(({ precision, ...labels }) => {
    const share = Math.min(precision, hopedFor(target));
    // If a threshold has enough labels and is still not certified, the search stopped at a higher one.
    if (precision <= target || limitIf(share, labels) >= target) return [];
    // One heavy flag can outweigh many labels, so the labels count as their total weight divided by the
    // heaviest weight.
    return [Math.max(1, flagsToCertify(share, target) - labels.sum / labels.guard)];
  });
  const least = seen.size ? Math.min(...needs) : flagsToCertify(hopedFor(target), target);
  return least < Infinity ? Math.ceil(least - 1e-9) : null;
}
