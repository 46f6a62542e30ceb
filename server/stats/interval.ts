import jStat from 'jstat';

export interface Estimate {
  value: number;
  low: number;
  high: number;
}

/** One side of a ratio: the sum of its labels' weights, the sum of their squares, and its guard. */
export interface Side {
  sum: number;
  squares: number;
  /** The weight of one hypothetical label on this side, which allows for what the sample may have missed. */
  guard: number;
}

export function betaQuantile(p: number, a: number, b: number): number {
  let [low, high] = [0, 1];
  for (let step = 0; step < 60; step++) {
    const middle = (low + high) / 2;
    if (jStat.ibeta(middle, a, b) < p) low = middle;
    else high = middle;
  }
  return (low + high) / 2;
}

/** The lower confidence limit of a / (a + b). With equal weights it is exactly Clopper-Pearson's. */
export function lowerLimit(a: Omit<Side, 'guard'>, b: Side, tail = 0.025): number {
  if (a.sum === 0) return 0;
  const [sum, squares] = [b.sum + b.guard, b.squares + b.guard ** 2];
  const x = betaQuantile(tail, a.sum ** 2 / a.squares, sum ** 2 / squares);
  const share = (x * a.squares) / a.sum;
  return share / (share + ((1 - x) * squares) / sum);
}

/** a / (a + b) with its 95% interval, or null when both sides are empty. */
export function ratio(a: Side, b: Side): Estimate | null {
  if (a.sum + b.sum === 0) return null;
  return { value: a.sum / (a.sum + b.sum), low: lowerLimit(a, b), high: 1 - lowerLimit(b, a) };
}

/** P[Binomial(n, rate) ≥ x]. */
export function binomialTail(x: number, n: number, rate: number): number {
  return x === 0 ? 1 : jStat.ibeta(rate, x, n - x + 1);
}

/** The two-sided exact McNemar test on the two counts of discordant pairs. */
export function mcnemar(onlyA: number, onlyB: number): number {
  if (onlyA === onlyB) return 1;
  return Math.min(1, 2 * binomialTail(Math.max(onlyA, onlyB), onlyA + onlyB, 0.5));
}
