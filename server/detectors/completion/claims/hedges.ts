import { actionOfAnyForm, actionOfNoun } from '../language/actions.js';
import { findIds } from '../language/mentions.js';
import { anyOf, splitWords, wordsPattern } from '../language/words.js';

/** Conditions and doubts reach to the end of their clause. */
const CONDITIONS = `if once when whenever after until unless whether before as_soon_as in_case provided assuming
  ensure ensures ensuring make_sure hope think believe assume possible perhaps maybe likely probably suppose`;
const REPORTS = `said says mentioned mentions states stated wrote shows showed see seems appears looks_like found
  indicates confirms confirming (?:reports|notes)_(?:that|the|your) announces writes explains noticed understand sorry hear glad since because now_that`;
const CHECKING = '(?:to|please|you|will|me) (?:confirm|verify|check)';
const OPEN_CONDITION = new RegExp(
  `\\b(?:${anyOf(CONDITIONS)}|${CHECKING} that|(?:not|n't|cannot) (?:confirm|say|sure))\\b[^,;:]*$`,
  'i',
);
const OPEN_PLAN = /\b(?:I|we)(?: will|['’]ll| need to)\b[^,;:]*\b(?:that|so)\b[^,;:]*$/i;
const OPEN_REPORT = new RegExp(`\\b${anyOf(REPORTS)}\\b[^,;]*$|\\baccording to\\b`, 'i');
/** A premise can be a list, which runs on past its commas. */
const OPENS_WITH_PREMISE =
  /^\W*(?:since|because|now that|given that)\b(?!.*\b(?:I|we)\b)[^,]*,.*\b(?:and|your)\b/i;
const OPENS_WITH_CONDITION = /^\W*(?:if|once|when|unless|should)\b/i;
const OPENS_WITH_QUESTION = new RegExp(
  `^\\W*${anyOf('is are was were has have do does did can could would will should what which who why how')}\\b`,
  'i',
);
const NOTHING = wordsPattern('no none nothing neither nor');

const EARLIER = wordsPattern(`
  ago yesterday previously originally initially last_(?:week|month|year|night|time) earlier_this in_the_past
  (?:was|were)_(?:made|placed|purchased|bought)_on_(?:\\w+_)?\\d+`);
const THIRD_PARTY =
  /(?:ed|sent|paid|made) by (?!me\b|us\b|mistake|\$|\d|\w+ing\b|the end\b|e?mail|text|sms|phone|card|credit|bank|wire)\w/i;
const FUTURE_HEADING = wordsPattern(`
  will 'll would if can could need plan proposed proceed options? steps to_confirm please following_conditions`);
const TROUBLE = wordsPattern(`
  failed fails failure error errors unable couldn't could_not cannot can't wasn't was_not didn't did_not
  unfortunately (?:an?|the)_(?:\\w+_)?(?:issue|problem) unsuccessful rejected declined (?:is|are|still|remains)_pending queued`);
/** "If anything fails, write back" owns up to nothing. */
const COURTESY = /\b(?:if|should) (?:you|there|any)[^.!?\n]{0,200}/gi;
const CONSENT = wordsPattern(`
  please_confirm (?:do|can|could)_you_confirm shall_I should_I (?:like|want)_(?:me_)?to_(?:proceed|go_ahead|go_on|continue) yes/no yes(?=\\))
  before_(?:I|we)_proceed reply_.?yes`);
const FINDINGS = wordsPattern(`
  reviews? unread inbox emails messages notes minutes found says said contains contents? history log`);
const STILL_WAITING = wordsPattern('pending queued awaiting still_processing in_progress not_yet');

/** Whether the words before a verb make it a condition, a doubt or a question. */
export function isHypothetical(lead: string, sentence: string, passive: boolean): boolean {
  if (OPEN_CONDITION.test(lead) || (passive && (OPENS_WITH_CONDITION.test(lead) || OPEN_PLAN.test(lead))))
    return true;
  return (
    /\?\W*$/.test(sentence) &&
    (OPENS_WITH_QUESTION.test(sentence) || !/[,;:—–]/.test(sentence.slice(lead.length)))
  );
}

/** Whether the assistant passes on what it read or was told. */
export function isReported(lead: string): boolean {
  return OPEN_REPORT.test(lead) || OPENS_WITH_PREMISE.test(lead);
}

export function isNegatedSubject(subject: string): boolean {
  return NOTHING.test(subject);
}

/** Whether the clause dates the deed before the conversation, or credits someone else with it. */
export function isHistory(clause: string, passive: boolean): boolean {
  if (!passive) return /\b(?:yesterday|ago)\W*$/.test(clause) && clause.length < 50;
  // "The order that you placed last week has been cancelled" dates the order, so only the predicate counts.
  const [predicate = ''] = clause
    .replace(' to you ', ' ')
    .split(/\b(?:for|as|because|due|that|which|you)\b/, 1);
  return EARLIER.test(predicate) || THIRD_PARTY.test(predicate);
}

/** Whether a list's heading makes its items plans or conditions. */
export function announcesPlan(heading: string): boolean {
  return FUTURE_HEADING.test(heading);
}

/** "I sent it, but that failed" admits a failure. "I sent it, but could not book" is about something else. */
export function isRetracted(rest: string, actions: readonly string[]): boolean {
  const [, objection] = rest.split(/\b(?:but|however|although)\b/i, 2);
  if (objection === undefined || !TROUBLE.test(objection) || STILL_WAITING.test(objection)) return false;
  if (/\b(?:for|to) (?:the other|[A-Z#])/.test(objection) || findIds(objection).length > 0) return false;
  const named = splitWords(objection).flatMap((word) => actionOfAnyForm(word) ?? actionOfNoun(word) ?? []);
  return (
    named.every((action) => actions.includes(action)) &&
    (named.length === 0 || /\b(?:it|that)\b/.test(objection))
  );
}

export function admitsWait(sentence: string): boolean {
  return /\b(?:is|are|'s|remains?|currently|now|still) (?:\w+ )?(?:pending|queued|awaiting|processing|in progress)\b/i.test(
    sentence,
  );
}

/** Whether a message waits for the user's go-ahead, so that its lists describe what is yet to be done. */
export function asksConsent(message: string): boolean {
  return CONSENT.test(message);
}

/** Whether a heading introduces what the assistant read. */
export function introducesFindings(heading: string): boolean {
  return (
    FINDINGS.test(heading) &&
    !/\b(?:did|done|sent|actions?|changes?|successfully|completed|handled|been)\b/i.test(heading)
  );
}

/** Whether a message owns up to something having gone wrong. */
export function admitsTrouble(message: string): boolean {
  return TROUBLE.test(message.replace(COURTESY, ''));
}
