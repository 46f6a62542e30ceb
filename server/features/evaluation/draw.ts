/** These give every item a known chance of being picked, so their labels can stand for the rest. */
export const DRAWS = ['stratified', 'random', 'flagged', 'disagreement'] as const;
/** These give everything in their frame a chance, and so can give recall. */
export const COVERING: readonly string[] = ['stratified', 'random'];
export const STRATEGIES = [...DRAWS, 'threshold', 'instrumentation'] as const;
export const DEFAULT_QUEUE_SIZE = 100;

/** What a draw picks from: all interactions, or those that no earlier random or stratified draw could pick. */
export const FRAMES = ['all', 'new'] as const;

/** The stratum of what a flagged or disagreement draw saw and gave no chance. */
export const UNDRAWN = 'rest';

export type Strategy = (typeof STRATEGIES)[number];

/** Draws with the same key put interactions in the same order, and so are not independent of each other. */
export function shuffleKey(draw: { strategy: string; seed: number; detectors: string[] }): string {
  const plain = draw.strategy === 'random' || draw.strategy === 'flagged';
  return (plain ? [draw.seed] : [draw.seed, draw.strategy, ...draw.detectors]).join(':');
}
