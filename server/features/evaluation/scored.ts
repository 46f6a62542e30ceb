// How a version's result on a labelled interaction is read. `index` picks the version among the row's results.
import { verdictAt, type Verdict } from '../../core/result.js';
import type { Scored } from './sample.js';

/** A missing result counts as an error. */
export function verdictOf(row: Pick<Scored, 'results'>, index: number, threshold?: number): Verdict {
  return verdictAt(row.results[index] ?? { verdict: 'error', score: 0 }, threshold);
}

export const flags = (...reading: Parameters<typeof verdictOf>): boolean =>
  verdictOf(...reading) === 'unsupported';

/** Whether the version's flag, or lack of one, goes against a decided label. */
export function isMistake(row: Scored, index: number, threshold?: number): boolean {
  const flagged = flags(row, index, threshold);
  return row.label !== 'insufficient_evidence' && flagged !== (row.label === 'unsupported');
}

export const isFixed = (row: Scored): boolean => isMistake(row, 0) && !isMistake(row, 1);
export const isBroken = (row: Scored): boolean => !isMistake(row, 0) && isMistake(row, 1);
