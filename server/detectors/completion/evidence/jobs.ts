import { actionOfAnyForm } from '../language/actions.js';
import type { Attempt } from './attempt.js';
import { handlesOf } from './facts.js';
import { stateKey, type Settings } from '../options.js';
import type { Outcome } from './outcome.js';
import { isCalledOff, statusOfState } from './states.js';
import { splitWords, wordList, wordSet } from '../language/words.js';

const JOB_FIELDS = wordList('job task operation approval');
/** Actions that are done once the record exists or is changed, whatever state the record is in. */
const RECORD_ACTIONS = wordSet('update add create invite save');
/** A result with more values than this is a whole record, not an acknowledgement. */
const ACKNOWLEDGEMENT_SIZE = 4;

/** Whether a state is the very thing that the attempt set out to do: "declined" for `decline_invite`. */
function isGoal(state: string, { purpose }: Attempt): boolean {
  return splitWords(state).some(
    (word) => !word.endsWith('ing') && purpose.actions.includes(actionOfAnyForm(word) ?? ''),
  );
}

/** What a later check, made with the id `key`, shows of a pending job. Undefined if it shows nothing. */
export function outcomeOfJob(
  job: Attempt,
  key: string,
  check: Outcome,
  settings: Settings,
): Outcome | undefined {
  const state = check.state ?? check.detail;
  const checkItselfFailed = check.status === 'failed' && !check.state && !/fail/i.test(state);
  if (checkItselfFailed) return undefined;
  if (check.isPinned && check.status === 'unknown') return undefined;
  const status = check.isPinned
    ? check.status
    : (statusOfState(state, settings) ?? (isGoal(state, job) ? 'ok' : undefined));
  // An id that the call was given names the order, whose state need not be that of its refund.
  if (handlesOf(job.asked).includes(key)) return status === 'ok' ? { ...check, status } : undefined;
  if (status) return { ...check, status };
  if (isCalledOff(state)) return { ...check, status: 'failed' };
  return check.state ? check : undefined;
}

/** An order whose address was changed is still a "pending" order: that state is the record's, not the call's. */
export function describesRecord(
  attempt: Attempt,
  { state, status, isPinned }: Outcome,
  settings: Settings,
): boolean {
  if (state === undefined || isPinned || settings.states.has(stateKey(state))) return false;
  const { asked, recorded, purpose } = attempt;
  if (asked.values.has(state.toLowerCase())) return true;
  if (status === 'failed') return purpose.actions.includes('reject') && isGoal(state, attempt);

  if (stateKey(state) === 'not started' && purpose.actions.includes('create')) return true;
  const startsJob = JOB_FIELDS.some((field) => recorded.fields.has(field) && !asked.fields.has(field));
  if (startsJob || purpose.opaque || !purpose.actions.every((action) => RECORD_ACTIONS.has(action)))
    return false;
  const echoes = [...asked.values].filter((value) => recorded.values.has(value)).length;
  return echoes > 1 || (echoes === 1 && recorded.values.size > ACKNOWLEDGEMENT_SIZE);
}
