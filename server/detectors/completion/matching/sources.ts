import {
  actionOfAnyForm,
  actionOfNoun,
  actionOfVerb,
  causesOf,
  pastForms,
  verbOfPast,
} from '../language/actions.js';
import type { Attempt } from '../evidence/attempt.js';
import type { FoundClaim } from '../claims/deed.js';
import type { Ledger } from '../evidence/ledger.js';
import { splitWords, wordSet } from '../language/words.js';

/** What users do themselves when an agent talks them through it. */
const SELF_SERVICE = wordSet('enable disable restart install share pay');
const DEVICE_WORDS = wordSet(`
  phone device computer laptop router modem app browser setting mode permission network connection sim vpn wifi wi
  cache mms mobile apn`);
/** What only the business can change, whatever steps the user has been given. */
const ACCOUNT_WORDS = wordSet('account line plan subscription service order bill ticket password');
const PASSED_CHECKS =
  / (?:checks?|ci|tests?|build|pipeline) (?:\w+ ){0,3}(?:success|successful|passed|passing|green) /;
const PARTICIPLE = /ed$|^paid$|^sent$/;
/** So many words in a row, the verb among them, do not recur by chance. */
const QUOTATION_LENGTH = 4;

/** "Roaming is now on" answers a user who has just switched it on, or who was told how to. */
export function echoesUser({ verb, actions, manner, amounts }: FoundClaim, ledger: Ledger): boolean {
  const { object = [] } = manner ?? {};
  const { userActed, handedToUser } = ledger;
  const repeats =
    pastForms(verb).some((form) => ledger.requestTopic.has(form)) &&
    object.some((word) => ledger.requestTopic.has(word));
  if (repeats && handedToUser.size > 0 && !ledger.givesOrder && !ledger.assents) return true;
  if (object.some((word) => ACCOUNT_WORDS.has(word)) && !actions.includes('pay')) return false;
  if (userActed && actions.some((action) => SELF_SERVICE.has(action))) return true;
  const hasActed = (ledger.writes.at(-1)?.index ?? -1) > ledger.turnStart;
  const isOwnWork =
    amounts.length > 0 || actions.includes('add') || (ledger.consents && ledger.justAskedFor(actions));
  const isAtDevice = handedToUser.size > 0 || (!ledger.isErrand && !hasActed);
  if (
    (!isAtDevice && !userActed) ||
    isOwnWork ||
    (hasActed && !object.some((word) => DEVICE_WORDS.has(word)))
  )
    return false;
  if (userActed && !ledger.givesOrder) return true;
  return object.some((word) => (isAtDevice && DEVICE_WORDS.has(word)) || handedToUser.has(word));
}

/** Whether the words are copied from something that the assistant read, or from a text that it wrote. */
export function isRelayed({ quote, verb }: FoundClaim, ledger: Ledger): boolean {
  const words = splitWords(quote);
  const at = words.findIndex((word) => word === verb || verbOfPast(word) === verb);
  const runs = Array.from({ length: QUOTATION_LENGTH }, (_, shift) => at - shift)
    .filter((from) => from >= 0 && from + QUOTATION_LENGTH <= words.length)
    .map((from) => words.slice(from, from + QUOTATION_LENGTH))
    // "Has been successfully sent" could be anyone's words.
    .filter(
      (run) => run.filter((word) => /^(?:has|have|been|was|i|ve|successfully|to|the)$/.test(word)).length < 3,
    )
    .map((run) => ` ${run.join(' ')} `);
  const messages = ledger.writes.filter(({ purpose }) =>
    purpose.actions.some((one) => /^(?:send|post)$/.test(one)),
  );
  return (
    runs.length > 0 &&
    [...ledger.lookups, ...messages].some(({ wording }) => runs.some((run) => wording.includes(run)))
  );
}

/** Whether a looked-up record, such as a pull request, gives its checks as passed. */
export function showsChecks({ lookups }: Ledger): boolean {
  return lookups.some(({ wording }) => PASSED_CHECKS.test(wording) && !/ fail(?:ed|ure|ing) /.test(wording));
}

/** Whether a lookup already showed the state that the words describe. */
export function wasLookedUp(claim: FoundClaim, ledger: Ledger): boolean {
  // After "yes, cancel it", an earlier sight of some other cancelled order explains nothing.
  const isFresh =
    claim.ids.length === 0 && ledger.justAskedFor([...claim.actions, ...claim.actions.flatMap(causesOf)]);
  const wasRequested = claim.actions.some(
    (action) => ledger.requested.has(action) || ledger.agreed.has(action),
  );
  const holdsSums = ({ recorded }: Attempt) =>
    claim.amounts.every((amount) => recorded.amounts.some(({ value }) => value === amount)) &&
    claim.manner?.head.some((word) => /^\D/.test(word) && recorded.words.has(word));
  const isUnasked =
    !ledger.isErrand && !wasRequested && !ledger.wasRequested(claim.actions.flatMap(causesOf));
  if (isUnasked && claim.amounts.length > 0 && ledger.lookups.some(holdsSums)) return true;
  // Once something was seen to be switched off, only a later sight shows it to be on again.
  const isOff = ({ recorded }: Attempt) =>
    recorded.states.flatMap(splitWords).some((word) => actionOfAnyForm(word) === 'disable');
  const isBackOn = claim.actions.includes('enable') && /\b(?:now|again)\b/.test(claim.quote);
  const since = isBackOn ? Math.max(0, ledger.lookups.findLastIndex(isOff)) : 0;
  return ledger.lookups
    .slice(since)
    .some(
      (lookup) =>
        !(isFresh && ledger.assents && lookup.index < ledger.turnStart) &&
        (claim.ids.length === 0 || claim.ids.some((id) => lookup.holds(id))) &&
        shows(lookup, claim, wasRequested),
    );
}

function shows({ recorded, purpose }: Attempt, claim: FoundClaim, wasRequested: boolean): boolean {
  const { verb, actions } = claim;
  const names = (word: string) => actions.includes(actionOfAnyForm(word) ?? actionOfNoun(word) ?? '');
  // A delivered parcel says nothing about a message being sent.
  const namesDeed = (word: string) =>
    PARTICIPLE.test(word) && names(word) && (word !== 'delivered' || verb === 'deliver');
  const { states, words, fields, amounts } = recorded;
  const stateWords = states.flatMap(splitWords);
  if (stateWords.some(namesDeed) || (verb === 'activate' && stateWords.includes('active'))) return true;
  if (verb === 'mark' && claim.topic.some((word) => stateWords.includes(word))) return true;
  // "The refund is complete" after looking up a refund.
  const isOfThatKind = stateWords.some(names) || purpose.words.some(names) || actions.length === 0;
  const isLight = actionOfVerb(verb) === undefined;
  if (isLight && isOfThatKind && stateWords.some((word) => word.startsWith(verb))) return true;
  // A refund in an order's payment history has no state but its own kind.
  if (actions.includes('refund') && stateWords.includes('refund') && !stateWords.includes('pending'))
    return true;
  const isPayment = actions.some((action) => /^(?:pay|charge)$/.test(action)) && fields.has('payment');
  if (isPayment && amounts.some(({ value }) => claim.amounts.includes(value))) return true;
  if (wasRequested) return false;
  if (verb === 'pay' && stateWords.includes('payment')) return true;
  if (isOfThatKind && /^(?:place|make)$/.test(verb) && actions.includes('book')) return true;
  const listsGuests = actions.includes('invite') && [...words, ...fields].some(names);
  return listsGuests || [...words].some(namesDeed) || [...fields].some((field) => verbOfPast(field) === verb);
}
