// How a sample is split into strata, how many labels each gets, and what each label then weighs.
import type { Decision } from './sample.js';

export const STRATA = ['flag', 'high_pass', 'low_pass', 'abstain', 'no_claim'] as const;

/**
 * Each stratum's share of the labels, by which of two versions flag. The disagreements get more, because they
 * decide a comparison.
 */
export const PAIR_SHARES = { both: 0.15, only_a: 0.2, only_b: 0.2, neither: 0.45 };

/** Returns the function that gives a member of `frame` its stratum. A high pass is in the top tenth of pass scores. */
export function stratifier(frame: readonly { decision: Decision; score: number; count?: number }[]) {
  const passes = frame.filter(({ decision }) => decision === 'pass').sort((a, b) => a.score - b.score);
  let below = Math.floor((9 * (passes.reduce((sum, { count = 1 }) => sum + count, 0) - 1)) / 10);
  const cut = passes.find(({ count = 1 }) => (below -= count) < 0)?.score ?? 1;
  return ({ decision, score }: { decision: Decision; score: number }): (typeof STRATA)[number] => {
    if (decision === 'pass') return score > cut ? 'high_pass' : 'low_pass';
    return decision === 'notEligible' ? 'no_claim' : decision;
  };
}

/** Each stratum's share of the labels, for sizes in the order of `STRATA`. */
export function stratumShares([flag = 0, high = 0, low = 0, abstain = 0]: readonly number[]): number[] {
  const flags = Math.min(0.9, Math.max(0.2, flag / (flag + high + low + abstain || 1)));
  const rest = (0.95 - flags) / (3 * high + low + 2 * abstain || 1);
  return [flags, 3 * high * rest, low * rest, 2 * abstain * rest, 0.05];
}

/**
 * The shares for measuring how often everything fails. Failures that the detector takes for no claim count there too,
 * so that stratum gets as many labels as in a random sample.
 */
export function failureShares([
  flag = 0,
  high = 0,
  low = 0,
  abstain = 0,
  none = 0,
]: readonly number[]): number[] {
  const [claims, weights] = [flag + high + low + abstain, [3 * flag, 2 * high, low, 2 * abstain]];
  const scale = claims / (weights.reduce((sum, weight) => sum + weight) || 1);
  return [...weights.map((weight) => weight * scale), none].map((part) => part / (claims + none || 1));
}

/**
 * Labels per stratum. Each gets two even if that exceeds the budget, because nothing is known about a stratum
 * without labels.
 */
export function allocate(sizes: readonly number[], shares: readonly number[], budget: number): number[] {
  const strata = sizes.map((size, index) => ({ size, share: shares[index] ?? 0, labels: Math.min(2, size) }));
  const priority = ({ share, labels }: (typeof strata)[number]) => share / (labels + 0.5);
  for (let given = strata.reduce((sum, { labels }) => sum + labels, 0); given < budget; given++) {
    const open = strata.filter(({ size, labels }) => labels < size);
    if (!open.length) break;
    open.reduce((best, stratum) => (priority(stratum) > priority(best) ? stratum : best)).labels++;
  }
  return strata.map(({ labels }) => labels);
}

/** The chance of being counted in at least one of several independent draws, given the chance in each. */
export function inclusion(chances: readonly number[]): number {
  return chances.reduce((sum, chance) => (chance === 1 ? 1 : sum + chance * (1 - sum)), 0);
}

/**
 * The first item of every stratum is among about the first this many, so that a queue gives figures soon
 * after it is begun.
 */
const OPENING = 20;

/** Merges the strata at random, so that an item's place says nothing of its stratum. Each keeps its own order. */
export function interleave<T>(strata: readonly (readonly T[])[], random: () => number): T[] {
  const opening = OPENING / strata.reduce((sum, { length }) => sum + length, 0);
  return strata
    .flatMap((items) => {
      const places = items.map(() => random()).sort((a, b) => a - b);
      if ((places[0] ?? 0) > opening) places[0] = random() * opening;
      return items.map((item, index) => ({ item, place: places[index] ?? 0 }));
    })
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item);
}
