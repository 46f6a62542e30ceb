// The state in a receipt, or at a rule's path. It outranks other evidence, so it is read strictly.
import { actionOfNoun, actionOfVerb, pastForms } from '../language/actions.js';
import { wordList, wordSet } from '../language/words.js';
import { stateKey, type Settings } from '../options.js';
import type { Outcome } from './outcome-text.js';
import { isCalledOff, statusOfState } from './states.js';
import type { Purpose } from './tools.js';

/** These mean success for any action. */
const SUCCESS = wordSet(`
  ok success successful succeeded complete completed done finished processed settled confirmed executed applied
  issued fulfilled posted`);
/** These mean success for one action, as the past tense of its name does. */
const GOALS = new Map(
  Object.entries({
    book: 'reserved ordered purchased',
    cancel: 'voided terminated',
    charge: 'paid captured billed debited',
    check: 'passed',
    close: 'resolved archived',
    create: 'open opened',
    delete: 'removed cancelled canceled',
    deploy: 'live released',
    disable: 'deactivated inactive suspended',
    enable: 'activated active',
    handoff: 'escalated transferred accepted',
    pay: 'captured cleared transferred sent',
    post: 'published',
    refund: 'paid credited reimbursed',
    reject: 'declined denied',
    revert: 'reversed voided',
    schedule: 'booked',
    send: 'delivered',
    ship: 'dispatched delivered',
    update: 'changed modified',
  }),
);
const FILLERS = wordSet('successfully fully in full is was has been');
/** With one of these, "error" and "submitted" may mean their opposite. */
const NEGATION = /\b(?:no|non|never|without)\b/;

/** The words which say that this very action is done: "refunded" for a refund, but not for a payment. */
function goalsOf({ actions, words: [first = ''] }: Purpose): string[] {
  const builtIn = actions.filter((action) => actionOfVerb(action) === action);
  // A refund that is only "created" may still fail.
  const goals = builtIn.length > 1 ? actions.filter((action) => action !== 'create') : actions;
  const verbs = goals.includes(actionOfVerb(first) ?? '') || builtIn.length === 0 ? [first, ...goals] : goals;
  return verbs.flatMap((verb) => [...pastForms(verb), ...wordList(GOALS.get(verb) ?? '')]);
}

/** `ok` only if every word of the state is known, so that `partly_completed` and `completed_unpaid` are not. */
export function statusOfRecordedState(
  state: string,
  purpose: Purpose,
  settings: Settings,
): Outcome['status'] {
  const key = stateKey(state.slice(0, 200));
  const configured = settings.states.get(key);
  if (configured) return configured;

  const goals = goalsOf(purpose);
  const meansSuccess = (word: string) => SUCCESS.has(word) || goals.includes(word);
  const namesSubject = (word: string) =>
    purpose.words.includes(word) || purpose.actions.includes(actionOfNoun(word) ?? '');
  const words = wordList(key).filter(
    (word) => !FILLERS.has(word) && (meansSuccess(word) || !namesSubject(word)),
  );
  const status = NEGATION.test(key) ? undefined : statusOfState(state, settings);
  if (status === 'pending') return status;
  const isSuccess = words.length > 0 && words.every(meansSuccess);
  if (status === 'failed') return isSuccess && purpose.actions.includes('reject') ? 'ok' : status;
  if (isSuccess) return 'ok';
  const callsOff = purpose.actions.some((action) => /^(?:cancel|delete|revert)$/.test(action));
  return isCalledOff(key) && !callsOff && !NEGATION.test(key) ? 'failed' : 'unknown';
}
