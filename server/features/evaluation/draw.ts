/** These strategies give every item a known chance of being picked, so their labels can be used for estimates. */
export const DRAWS = ['stratified', 'random', 'flagged', 'disagreement'] as const;
/** These strategies can pick any interaction in their frame, so they can estimate recall. */
export const COVERING: readonly string[] = ['stratified', 'random'];
export const STRATEGIES = [...DRAWS, 'threshold', 'instrumentation'] as const;
export const DEFAULT_QUEUE_SIZE = 100;

/** What a draw picks from: all interactions, or those that no earlier random or stratified draw could pick. */
export const FRAMES = ['all', 'new'] as const;

/** The stratum of the interactions that a flagged or disagreement draw framed but could not pick. */
export const UNDRAWN = 'rest';

/** The strata of a draw from two releases are named `a:flag`, `b:flag` and so on. */
export const SIDES = ['a', 'b'] as const;
export const isOfRelease = (stratum: string | null): boolean => stratum?.[1] === ':';

export type Strategy = (typeof STRATEGIES)[number];

/** Draws with the same key put interactions in the same order, and so are not independent of each other. */
export function shuffleKey(draw: { strategy: string; seed: number; detectors: string[] }): string {
  const plain = draw.strategy === 'random' || draw.strategy === 'flagged';
  return (plain ? [draw.seed] : [draw.seed, draw.strategy, ...draw.detectors]).join(':');
}
