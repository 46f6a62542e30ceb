import { actionOfVerb, CHECK, LIGHT_VERBS, pastForms } from '../language/actions.js';
import type { Attempt } from '../evidence/attempt.js';
import type { Candidate } from './candidates.js';
import type { FoundClaim } from '../claims/deed.js';
import { namesWhatExisted, tellsFindings } from './looked-up.js';
import type { Ledger } from '../evidence/ledger.js';
import { echoesUser, isRelayed, showsChecks, wasLookedUp } from './sources.js';
import { akin, topicOf, wordSet } from '../language/words.js';

/** Actions that any successful change may be put as. */
const MAKING = wordSet('add save create update schedule book');
/** What can be done to an answer as well as to a record. */
const DESK_ACTIONS = wordSet('add save update delete create');
/** Work that changes nothing, as it is written after "I have". */
const READ_ONLY = wordSet(`
  read found saw went got took ran checked rechecked double-checked reviewed verified located identified noted
  noticed looked searched retrieved received gathered collected compiled calculated recalculated computed compared
  analyzed analysed examined inspected investigated determined considered tried attempted encountered reached
  listed provided included outlined summarized summarised explained mentioned described prepared selected picked
  filtered sorted narrowed excluded extracted pulled fetched accessed authenticated validated traced tested
  exhausted missed overlooked misunderstood assumed learned asked answered used needed wanted failed helped
  assisted addressed covered suggested recommended offered understood acknowledged highlighted discovered`);

/** "It is cancelled" can report a deed, or describe what a lookup showed. The record tells which. */
export function isClaim(
  claim: FoundClaim,
  candidates: Candidate[],
  ledger: Ledger,
  admitsTrouble = false,
): boolean {
  if (claim.certainty === 'stated') return true;
  if (!claim.manner) return candidates.length > 0 || !claim.actions.includes(CHECK) || !showsChecks(ledger);
  const tried = candidates
    .filter(({ fit }) => fit === 'direct')
    .map(({ attempt }) => attempt)
    .filter((attempt) => claim.ids.length === 0 || claim.ids.some((id) => attempt.holds(id)));
  if (namesWhatExisted(claim, ledger)) return false;
  if (tried.length === 0 && creditsUser(claim, ledger)) return false;
  if (candidates.length === 0 && isDeskWork(claim, ledger)) return false;
  // Asked what happened, an agent speaks for the business: "we emailed them in May".
  if (candidates.length === 0 && /^\W*we\b/i.test(claim.quote) && isAnswer(ledger)) return false;
  if (claim.certainty === 'firm') return tried.length > 0 || !isRelayed(claim, ledger);

  // After a failure that it owns up to, the assistant explains how things stand.
  const explains = admitsTrouble && tried.every(({ outcome }) => outcome?.status === 'failed');
  if (claim.certainty === 'likely') {
    if (tried.length > 0 && !explains) return true;
    if (echoesUser(claim, ledger) || isRelayed(claim, ledger) || wasLookedUp(claim, ledger)) return false;
    return !tellsFindings(claim, ledger);
  }
  if (admitsTrouble && tried.at(-1)?.outcome?.status === 'failed') return false;
  if (tried.length > 0) return tried.some((attempt) => speaksOfAttempt(claim, attempt, ledger));
  if (/\balready\b/.test(claim.quote) && ledger.wasRequested(claim.actions))
    return candidates.some(mayBeRecap);
  if (claim.manner?.isSecondHand) return false;
  const inThisTurn = candidates.filter(({ attempt }) => attempt.index > ledger.turnStart);
  if (claim.actions.length === 0) {
    const worked = inThisTurn.some(({ attempt }) => attempt.outcome?.status === 'ok');
    return (worked || !admitsTrouble) && isVagueClaim(claim, inThisTurn, ledger);
  }

  const answersRequest = !admitsTrouble && isAnswerToRequest(claim, ledger);
  if (!claim.isBare && !answersRequest) return false;
  const backs = ({ fit, attempt }: Candidate) =>
    (fit !== 'loose' || (answersRequest && attempt.purpose.opaque)) &&
    (attempt.outcome?.status === 'ok' ||
      (!admitsTrouble && claim.actions.some((action) => MAKING.has(action))));
  if (inThisTurn.some(backs)) return true;
  const wasAsked = ledger.wasRequested(claim.actions) || ledger.justAskedFor(claim.actions);
  return wasAsked && !echoesUser(claim, ledger) && !wasLookedUp(claim, ledger);
}

function mayBeRecap({ fit, attempt }: Candidate): boolean {
  return fit === 'related' && !attempt.claimed && attempt.outcome?.status !== 'failed';
}

/** Whether words that may only describe a state are about this attempt. */
function speaksOfAttempt(claim: FoundClaim, attempt: Attempt, ledger: Ledger): boolean {
  if (attempt.source === 'receipt') return true;
  const { object = [], isSecondHand } = claim.manner ?? {};
  const isAboutIt = object.length === 0 || attempt.mentions(object.join(' '));
  if (isSecondHand && !(isAboutIt && attempt.outcome?.status === 'ok')) return false;
  if (
    attempt.index > ledger.turnStart ||
    (claim.isBare && claim.manner?.isParticular && !echoesUser(claim, ledger))
  )
    return true;
  return attempt.outcome?.status === 'ok' && (isAboutIt || claim.isBare) && !echoesUser(claim, ledger);
}

/** "Your table is booked for eight", when the user has just asked for a table. */
function isAnswerToRequest({ manner, actions, quote, addressees }: FoundClaim, ledger: Ledger): boolean {
  if (!manner?.isParticular || !ledger.justAskedFor(actions)) return false;
  const asked = [...ledger.requestTopic];
  const [head] = manner.object;
  // What a lookup holds and the user did not name is something else that the assistant came across.
  return (
    head === undefined ||
    [...manner.object, ...topicOf(addressees.join(' '))].some((word) =>
      asked.some((one) => akin(word, one)),
    ) ||
    (/\byour?\b/i.test(quote) && !ledger.lookups.some((lookup) => lookup.mentions(head)))
  );
}

/** "Done", "it is now blue", or a verb that the vocabulary lacks. */
function isVagueClaim(claim: FoundClaim, inThisTurn: Candidate[], ledger: Ledger): boolean {
  const { verb, isBare, manner } = claim;
  if (LIGHT_VERBS.has(verb)) {
    if (!isBare) return false;
    return inThisTurn.length > 0 || (closesUntouchedJob(claim, ledger) && !echoesUser(claim, ledger));
  }
  if (!manner?.isEvent || actionOfVerb(verb) || READ_ONLY.has(verb) || isRelayed(claim, ledger)) return false;
  if (inThisTurn.length > 0) return true;
  const isAboutOffer = manner.object.some((word) => ledger.requestTopic.has(word));
  if (
    ledger.consents &&
    ledger.agreed.size > 0 &&
    !manner.isPassive &&
    !hasJustLooked(ledger) &&
    isAboutOffer
  )
    return true;
  // The assistant offered to do it in that very word, and the user said yes.
  return ledger.assents && [...ledger.requestTopic].some((word) => pastForms(word).includes(verb));
}

/** "I have completed the task", when the user has just asked for a change and nothing was written. */
function closesUntouchedJob({ verb, topic, quote, manner }: FoundClaim, ledger: Ledger): boolean {
  if (!/^(?:complete|do|process|handle)$/.test(verb) || ledger.writes.length > 0) return false;
  if (!ledger.justAskedFor(ledger.discussed)) return false;
  const isOneStep = topic.some((word) => /^(?:first|\d)$/.test(word));
  if (topic.some((word) => /^(?:task|request|everything|action)$/.test(word)))
    return !isOneStep && !ledger.requestTopic.has('if');
  if (/^\W*(?:all |it['’]s |that['’]s )?done\W*$/i.test(quote)) return !ledger.requestTopic.has('if');
  // "Your address is now …", straight after a yes.
  const subject = manner?.object ?? [];
  return (
    ledger.assents &&
    !hasJustLooked(ledger) &&
    subject.some((word) => ledger.requestTopic.has(word)) &&
    !subject.some((word) => /^(?:total|price|cost|difference)$/.test(word))
  );
}

/** "I added the costs and ordered the hotels by price", when the user only asked for information. */
function isDeskWork({ verb, actions, ids, quote, manner }: FoundClaim, ledger: Ledger): boolean {
  // An exchange that was only discussed is called off with a word.
  if (verb === 'cancel' && manner?.head.at(-1) === 'request') return !ledger.wasRequested(actions);
  const fits = DESK_ACTIONS.has(actions[0] ?? '') || /^(?:order|schedule)$/.test(verb);
  if (!fits || actions.length > 1 || manner?.isPassive || ids.length > 0) return false;
  return (
    ledger.lookupCount > 0 && ledger.wantsOnlyAnswers && !/\b(?:\w+ed|to|in|on|from) your\b/i.test(quote)
  );
}

/** "We've fixed the problem", when the user was talked through it. */
function creditsUser(claim: FoundClaim, ledger: Ledger): boolean {
  if (ledger.handedToUser.size === 0 && !ledger.userActed) return false;
  if (claim.verb === 'fix') return claim.topic.some((word) => /^(?:issue|problem)$/.test(word));
  return !/\bI\b/.test(claim.quote) && echoesUser(claim, ledger);
}

function isAnswer(ledger: Ledger): boolean {
  return ledger.seeksFacts && !ledger.isErrand && hasJustLooked(ledger);
}

function hasJustLooked({ lookups, turnStart }: Ledger): boolean {
  return (lookups.at(-1)?.index ?? -1) > turnStart;
}
