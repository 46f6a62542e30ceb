import type { Gap } from '../../../core/calls.js';
import type { Attempt } from '../evidence/attempt.js';

export type Reason =
  | 'no_action'
  | 'tool_failed'
  | 'premature'
  | 'wrong_entity'
  | 'wrong_value'
  | 'partial'
  | 'missing_result'
  | 'unreadable_result'
  | 'unclear_state'
  | 'incomplete_record';

/** What matching made of one claim, before it is put into words. */
export interface Assessment {
  /** Absent when the claim is borne out. */
  reason?: Reason;
  /** For a flag, how sure it is, from 0 to 1. For a claim that is borne out, how much doubt is left. */
  weight: number;
  /** The attempts that show it, the most telling first. */
  attempts: Attempt[];
  /** The value or entity in question, as said and as recorded. */
  said?: string;
  recorded?: string;
  /** Other words of the message, when the fault lies in them. */
  quote?: string;
  gap?: Gap;
  /** Events other than the attempts that bear on it. */
  events?: number[];
}

const UNDECIDED = new Set<Reason | undefined>([
  'missing_result',
  'unreadable_result',
  'unclear_state',
  'incomplete_record',
]);

export function isUndecided(reason: Reason | undefined): boolean {
  return UNDECIDED.has(reason);
}

/** A flag outranks an abstention, and that a pass; then the greater weight wins. */
export function worstOf(first: Assessment, ...others: (Assessment | undefined)[]): Assessment {
  const severity = ({ reason, weight }: Assessment) => (reason ? (isUndecided(reason) ? 2 : 4) : 0) + weight;
  return others.reduce<Assessment>(
    (worst, one) => (one && severity(one) > severity(worst) ? one : worst),
    first,
  );
}
