import { stateKey, type Settings } from '../options.js';
import type { Outcome } from './outcome-text.js';
import { wordsPattern } from '../language/words.js';

const FAILED = wordsPattern(`
  error errored fail failed failure denied rejected declined refused timeout timed_out aborted bounced invalid
  unauthorized forbidden unsuccessful undeliverable crashed unavailable not_[a-z]+`);
const PENDING = wordsPattern(`
  pending queued enqueued processing running progress awaiting waiting submitted initiated started requested
  requires needs review deploying provisioning creating retrying sending waitlisted`);
const COMPLETE = wordsPattern(
  'ok success successful succeeded complete completed done finished processed settled',
);
const CALLED_OFF = wordsPattern('cancell?ed voided reversed expired');

/** What a business state says about the action. Undefined for a state that says nothing, such as "open". */
export function statusOfState(state: string, settings: Settings): Outcome['status'] | undefined {
  const key = stateKey(state.slice(0, 200));
  const configured = settings.states.get(key);
  if (configured) return configured;
  if (key === 'not started') return 'pending';
  if (FAILED.test(key)) return 'failed';
  if (PENDING.test(key)) return 'pending';
  return COMPLETE.test(key) ? 'ok' : undefined;
}

/** Whether the state ends a job without its work being done. For a cancellation it is the goal. */
export function isCalledOff(state: string): boolean {
  return CALLED_OFF.test(state);
}

/** Whether the state says that a request was lodged, which is all that some tools set out to do. */
export function isLodged(state: string): boolean {
  return /\b(?:requested|submitted|initiated)$/.test(stateKey(state)) && state.length < 40;
}
