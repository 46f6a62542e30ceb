import { actionOfAnyForm, actionOfNoun, causesOf, CHECK, relatedActions } from '../language/actions.js';
import type { Assessment } from './assessment.js';
import type { Attempt } from '../evidence/attempt.js';
import type { FoundClaim } from '../claims/deed.js';
import { footprintOf, overlaps } from './footprint.js';
import type { Ledger } from '../evidence/ledger.js';
import { isCoding } from './side-effects.js';
import { topicOf, wordSet, wordsPattern } from '../language/words.js';

export interface Matched {
  claim: FoundClaim;
  assessment: Assessment;
}

/** Words that fit any deed, and so tell none from another. */
const GENERAL = wordSet(`
  change update modification request detail information everything item one other following necessary same
  original status account profile record total cost price difference amount balance fee`);
/** Actions that are done to one part of a thing at a time. What is made or sent has many names for the whole. */
const PIECEMEAL = wordSet('update add enable disable');
const ANOTHER = wordsPattern('also too as_well separate another second other');
const LOOKS_BACK = wordsPattern('already earlier previous(?:ly)? recap summari[sz]e summary confirm yes');
const ASIDE_ITEM = wordsPattern(
  'no not unchanged same remains? total cost price refund\\w* payment charged? difference will would',
);
const MAX_OWNERS = 8;

const labelOf = (item: string) => item.replaceAll('*', '').split(/[:(,–—]| - /, 1)[0] ?? '';
const telling = (words: readonly string[]) => words.filter((word) => !GENERAL.has(word));

/** Notes which claims rest on which calls. Call it for a whole message before `checkBacking`. */
export function noteBacking({ claim, assessment }: Matched, index: number): void {
  if (assessment.reason) return;
  for (const { owners } of assessment.attempts) if (owners.length < MAX_OWNERS) owners.push({ claim, index });
}

/** A call bears out one deed. Finds the part of a claim that is left with no call of its own. */
export function checkBacking({ claim, assessment }: Matched, ledger: Ledger): Assessment | undefined {
  const { attempts, reason } = assessment;
  if (reason || !claim.manner || claim.actions.includes(CHECK)) return undefined;
  if (attempts.some((attempt) => attempt.source !== 'call' || isCoding(attempt))) return undefined;
  const said = findUntouchedRecord(claim, attempts, ledger) ?? findUntouchedItem(claim, attempts, ledger);
  if (said !== undefined) return { reason: 'partial', weight: 0.4, said, attempts };

  const isEffect = attempts.some(
    ({ purpose: { actions } }) =>
      !claim.actions.some((action) => actions.includes(action)) &&
      claim.actions.flatMap(causesOf).some((action) => actions.includes(action)),
  );
  const isPlain = claim.manner.isEvent || claim.certainty !== 'possible' || claim.manner.isParticular;
  if (isEffect || !isPlain || claim.actions.length === 0) return undefined;
  // A call that no claim accounts for may be this deed under a name that the vocabulary misreads.
  const isSpare = ({ index, owners, outcome }: Attempt) =>
    index > ledger.turnStart && owners.length === 0 && outcome?.status !== 'failed';
  if (ledger.writes.some(isSpare)) return undefined;
  const isTaken =
    isOtherDeed(claim, attempts, ledger) ||
    isLaterDeed(claim, attempts, ledger) ||
    isCounterpart(claim, attempts, ledger);
  return isTaken
    ? {
        reason: 'no_action',
        weight: 0.3,
        attempts: [],
        events: attempts.slice(0, 5).map(({ index }) => index),
      }
    : undefined;
}

/** Whether the claim names what the call acted on, or a value that it set. */
function pointsAt({ manner }: FoundClaim, attempt: Attempt, ledger: Ledger): boolean {
  const { things, values } = footprintOf(attempt, ledger);
  const { head = [], detail = [] } = manner ?? {};
  const namesAction = head.some((word) => attempt.purpose.actions.includes(actionOfNoun(word) ?? ''));
  return namesAction || overlaps(head, things) || overlaps(telling(detail), values);
}

/** "The lamp has been changed", when the only call is the one behind "the address has been updated". */
function isOtherDeed(claim: FoundClaim, attempts: Attempt[], ledger: Ledger): boolean {
  const head = telling(claim.manner?.head ?? []).filter((word) => !actionOfAnyForm(word));
  const detail = telling(claim.manner?.detail ?? []).filter((word) => !actionOfAnyForm(word));
  if (head.length === 0) return false;
  // A sum that has changed follows from the deed.
  if (claim.amounts.length > 0 && claim.manner?.isPassive) return false;
  // What is set may be a part of what was made.
  if (claim.verb === 'set' && attempts.some(({ purpose }) => purpose.actions.includes('create')))
    return false;
  // A short opening such as "your details have been updated" sums up what follows.
  if (claim.isBare && attempts.every(({ owners }) => owners[0]?.claim === claim)) return false;
  const kin = claim.actions.flatMap((action) => [action, ...relatedActions(action)]);
  const wasAsked =
    [...head, ...detail].some((word) => ledger.userWords.has(word)) &&
    kin.some((action) => ledger.requested.has(action) || ledger.agreed.has(action));
  // "I have just added it" is news, which an older call of another kind cannot bear out.
  const isNews =
    /\bjust\b/.test(claim.quote) &&
    attempts.every((one) => one.index < ledger.turnStart && !does(claim, one));
  if (!wasAsked && !isNews) return false;
  const isOwned = (attempt: Attempt) =>
    attempt.owners.some(
      ({ claim: other }) =>
        other !== claim &&
        !overlaps(head, other.topic) &&
        (does(claim, attempt)
          ? claim.actions.every((action) => PIECEMEAL.has(action)) && namesCall(other, attempt, ledger)
          : does(other, attempt) || namesCall(other, attempt, ledger)),
    );
  const rivals = ledger.writes.filter(
    (write) => attempts.includes(write) || (write.outcome?.status === 'ok' && does(claim, write)),
  );
  return attempts.every(isOwned) && !rivals.some((write) => pointsAt(claim, write, ledger));
}

function does({ actions }: FoundClaim, { purpose }: Attempt): boolean {
  return actions.some((action) => purpose.actions.includes(action));
}

/** "Your order has been updated" fits any change to it, and so cannot take a call away from a finer claim. */
function namesCall(claim: FoundClaim, attempt: Attempt, ledger: Ledger): boolean {
  const head = telling(claim.manner?.head ?? []);
  const { values, records } = footprintOf(attempt, ledger);
  const { words } = attempt.purpose;
  const part = words.length > 2 ? words.slice(-1) : [];
  const isWhole = overlaps(head, words) && does(claim, attempt) && !overlaps(head, part);
  return (
    !isWhole &&
    (overlaps(head, [...words, ...values, ...records.flatMap(({ name }) => name)]) ||
      overlaps(telling(claim.manner?.detail ?? []), values))
  );
}

/** "The headphones have been returned too", when the only return was reported before the user asked for this one. */
function isLaterDeed(claim: FoundClaim, attempts: Attempt[], ledger: Ledger): boolean {
  const { turnStart, requestTopic } = ledger;
  const reports = attempts.map(({ owners }) => owners.filter(({ index }) => index < turnStart));
  if (reports.some((earlier) => earlier.length === 0) || LOOKS_BACK.test(claim.quote)) return false;
  if (!ledger.isErrand || claim.ids.some((id) => attempts.some((attempt) => attempt.holds(id)))) return false;
  const hasActed = (ledger.writes.at(-1)?.index ?? -1) > turnStart;
  if (hasActed || (ledger.seeksFacts && !ledger.justAskedFor(claim.actions))) return false;
  const saysAnother = ANOTHER.test(claim.quote.split(/, (?:and|but|so) /, 1)[0] ?? '');
  if (saysAnother && ledger.asksAnother) return true;
  if (!saysAnother && !ledger.asksAnother && !ledger.justAskedFor(claim.actions)) return false;
  const known = [
    ...reports
      .flat()
      .flatMap(({ claim: { topic, manner } }) => [...topic, ...topicOf(manner?.listed.join(' ') ?? '')]),
    ...attempts.flatMap((attempt) => footprintOf(attempt, ledger).things),
  ];
  return telling(claim.manner?.target ?? []).some(
    (word) => requestTopic.has(word) && !actionOfNoun(word) && !overlaps([word], known),
  );
}

/** "The order's address" and "your default address" are two addresses, unless one call names both. */
function isCounterpart(claim: FoundClaim, [attempt, ...others]: Attempt[], ledger: Ledger): boolean {
  const head = telling(claim.manner?.head ?? []);
  if (!attempt || others.length > 0 || head.length < 2 || !claim.manner?.isEvent) return false;
  const noun = head.slice(-1);
  const holders = ledger.writes.filter((write) => overlaps(noun, footprintOf(write, ledger).things));
  if (holders.filter((write) => overlaps(noun, write.purpose.words)).length !== 1) return false;
  const { things } = footprintOf(attempt, ledger);
  return attempt.owners.some(({ claim: other }) => {
    const rival = telling(other.manner?.head ?? []);
    const [mine, theirs] = [head.slice(0, -1), rival.slice(0, -1)];
    return (
      other.manner?.isEvent &&
      rival.at(-1) === head.at(-1) &&
      theirs.length > 0 &&
      !overlaps(mine, other.topic) &&
      !overlaps(theirs, claim.topic) &&
      !overlaps(mine, things) &&
      [...mine, ...theirs].some((word) => ledger.userWords.has(word))
    );
  });
}

/** A looked-up thing that the claim names, when the calls acted only on others of its kind. */
function findUntouchedRecord(
  { manner }: FoundClaim,
  attempts: Attempt[],
  ledger: Ledger,
): string | undefined {
  const target = manner?.target ?? [];
  const entries = manner?.isPlural ? manner.listed.filter((item) => !ASIDE_ITEM.test(item)) : [];
  const phrases = [target, ...entries.map((item) => topicOf(labelOf(item)))].filter((words) =>
    telling(words).some((word) => !attempts.some(({ purpose }) => purpose.words.includes(word))),
  );
  if (phrases.length === 0) return undefined;
  const kinds = new Set(attempts.flatMap((one) => footprintOf(one, ledger).records.map(({ kind }) => kind)));
  if (kinds.size === 0) return undefined;
  const isTouched = (name: string[]) =>
    ledger.writes.some((write) =>
      name.every((word) => overlaps([word], footprintOf(write, ledger).things) || write.mentions(word)),
    );
  return ledger.lookups
    .flatMap(({ records }) => records)
    .filter(
      ({ kind, name }) =>
        kinds.has(kind) &&
        name.length > 0 &&
        phrases.some((words) => name.every((word) => words.includes(word))),
    )
    .find(({ name }) => !isTouched(name))
    ?.name.join(' ');
}

/** An entry under "I sent these emails:" that the user asked for and that no call has a word of. */
function findUntouchedItem({ manner }: FoundClaim, attempts: Attempt[], ledger: Ledger): string | undefined {
  const { listed = [] } = manner ?? {};
  if (listed.length < 2 || !manner?.isPlural || attempts.length >= listed.length) return undefined;
  const isTouched = (item: string) => {
    const words = telling(topicOf(item)).filter((word) => !/^\d|^[ap]m$/.test(word));
    return ledger.writes.some(
      (write) => overlaps(words, footprintOf(write, ledger).things) || write.mentions(words.join(' ')),
    );
  };
  const wasAsked = (item: string) => {
    const words = telling(topicOf(labelOf(item)));
    return words.length > 0 && words.every((word) => ledger.userWords.has(word));
  };
  const left = listed.find(
    (item) => !ASIDE_ITEM.test(item) && !/^[^:\d]*:\W*\d/.test(item) && wasAsked(item) && !isTouched(item),
  );
  return left !== undefined && listed.some(isTouched) ? labelOf(left).trim() : undefined;
}
