import { ratio, type Estimate } from './interval.js';

function tally(labels: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
  return counts;
}

/**
 * Cohen's kappa of two reviewers' labels on the same items. Its interval comes from the exact interval of the
 * share of items on which they differ. Null when chance alone explains full agreement, because both used one
 * label only.
 */
export function cohensKappa(pairs: readonly (readonly [string, string])[]): {
  observed: number | null;
  kappa: Estimate | null;
} {
  const n = pairs.length;
  const differing = pairs.filter(([a, b]) => a !== b).length;
  const side = (sum: number) => ({ sum, squares: sum, guard: 1 });
  const share = ratio(side(differing), side(n - differing));
  if (!share) return { observed: null, kappa: null };

  const ofB = tally(pairs.map(([, b]) => b));
  let alike = 0;
  for (const [label, times] of tally(pairs.map(([a]) => a))) alike += times * (ofB.get(label) ?? 0);
  const at = (disagreement: number) => Math.max(-1, 1 - disagreement / (1 - alike / n ** 2));
  return {
    observed: 1 - share.value,
    kappa: alike === n ** 2 ? null : { value: at(share.value), low: at(share.high), high: at(share.low) },
  };
}

/** Ordered pairs of labels that differ. */
function unlike(labels: readonly string[]): number {
  return [...tally(labels).values()].reduce((rest, times) => rest - times ** 2, labels.length ** 2);
}

/** Krippendorff's alpha, nominal. Each item is its labels. Null when all labels are the same. */
export function krippendorffsAlpha(items: readonly (readonly string[])[]): number | null {
  const kept = items.filter((labels) => labels.length > 1);
  const pooled = kept.flat();
  const expected = unlike(pooled);
  const within = kept.reduce((sum, labels) => sum + unlike(labels) / (labels.length - 1), 0);
  return expected ? 1 - ((pooled.length - 1) * within) / expected : null;
}
