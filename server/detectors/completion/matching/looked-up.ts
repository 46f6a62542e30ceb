import { causesOf, pastForms, relatedActions } from '../language/actions.js';
import type { FoundClaim } from '../claims/deed.js';
import { footprintOf, overlaps } from './footprint.js';
import type { Ledger } from '../evidence/ledger.js';

const IS_NEWS = /\b(?:now|successfully)\b/i;

/**
 * Whether "it has been moved" tells what a lookup showed. An agent that has only looked reports far more
 * often than it pretends, so the words count as a claim only if they answer something that was asked for.
 */
export function tellsFindings(claim: FoundClaim, ledger: Ledger): boolean {
  const { actions, manner, quote } = claim;
  const lastWrite = ledger.writes.at(-1)?.index ?? -1;
  if (!manner || ledger.lookupCount === 0 || lastWrite > ledger.turnStart) return false;
  const wasPlanned = actions.some((action) => ledger.discussed.has(action));
  if (ledger.onlyInquires) return !actions.includes('refund') && !wasPlanned;
  if (actions.length === 0) return ledger.seeksFacts && !ledger.isErrand && lastWrite === -1;
  if (actions.includes('handoff') || actions.includes('refund')) return false;
  if (/\b(?:because|due to)\b/i.test(quote))
    return lastWrite === -1 && !ledger.wasRequested([...actions, ...actions.flatMap(causesOf)]);
  if (ledger.wasRequested(actions) || ledger.justAskedFor(kinOf(actions))) return false;
  // A complaint asks for its remedy.
  if (
    actions.includes('enable') ||
    (IS_NEWS.test(quote) && (ledger.givesOrder || !ledger.seeksFacts)) ||
    ledger.assents
  )
    return false;
  // Users ask for changes in too many ways to list, so an errand makes room for news about what it named.
  const isPersonal = /\b(?:you|your)\b/i.test(quote);
  if (ledger.givesOrder) return !isPersonal && !manner.head.some((word) => ledger.requestTopic.has(word));
  const changes = actions.filter((action) => !/^(?:pay|charge)$/.test(action));
  if (ledger.wasRequested(kinOf(changes)) || changes.some((action) => ledger.discussed.has(action)))
    return false;
  return ledger.seeksFacts || hasSource(claim, ledger);
}

/** Whether the user has just used that very verb, or a lookup holds what the words speak of. */
function hasSource({ verb, amounts, manner, quote }: FoundClaim, { requestTopic, lookups }: Ledger): boolean {
  const numbers = (manner?.detail ?? []).filter((word) => /^\d+$/.test(word));
  return (
    pastForms(verb).some((form) => requestTopic.has(form)) ||
    (!/\b(?:you|your)\b/i.test(quote) &&
      lookups.some(({ asked }) => manner?.head.some((word) => asked.words.has(word)))) ||
    lookups.some(
      ({ recorded }) =>
        (manner?.head.some((word) => recorded.words.has(word) || recorded.fields.has(word)) &&
          numbers.every((number) => recorded.words.has(number) || recorded.dates.size > 0)) ||
        (amounts.length > 0 && recorded.amounts.length > 0),
    )
  );
}

function kinOf(actions: readonly string[]): string[] {
  // "Shared" is how others' posts are described, so talk of posting does not count towards it.
  const related = (action: string) => (action === 'share' ? [] : relatedActions(action));
  return actions.flatMap((action) => [action, ...causesOf(action), ...related(action)]);
}

/** "The board meeting is scheduled for noon" cannot report making what a lookup had already listed. */
export function namesWhatExisted({ verb, manner }: FoundClaim, ledger: Ledger): boolean {
  if (!manner?.isPassive || !/^(?:schedule|create)$/.test(verb)) return false;
  const unasked = manner.head.filter((word) => !ledger.userWords.has(word));
  const isListed = ({ name }: { name: string[] }) =>
    name.every((word) => manner.head.includes(word)) &&
    overlaps(name, unasked) &&
    !ledger.writes.some((write) => overlaps(name, footprintOf(write, ledger).things));
  return unasked.length > 0 && ledger.lookups.some(({ records }) => records.some(isListed));
}
