import { actionOfNoun } from '../language/actions.js';
import type { Clause } from './clauses.js';
import type { FoundClaim } from './deed.js';
import type { Voice } from './grammar.js';
import { introducesFindings, isReported } from './hedges.js';
import type { Sentence } from '../language/sentences.js';
import { singular, wordSet, wordsPattern } from '../language/words.js';

/** Verbs that are as often about the chat as about a deed, and the objects that settle it. */
const EVERYDAY_VERBS = wordSet('open raise draft build generate write copy convert correct record drop');
const WORK_ITEM =
  /\b(?:ticket|case|issue|PR|pull request|account|invoice|table|file|document)\b|[a-z]\.[a-z]{2}/;
export const TRACKED_ITEM = wordsPattern(
  'tickets? cases? incidents? PR pull_request dispute account an_issue issue_#?\\d+',
);
/** Verbs whose passive mostly tells what others did: "it has been delivered", "it has been declined". */
const OTHERS_VERBS = wordSet(
  'ship deliver return approve accept decline deny reject inform contact clear stop',
);
/** Things that the assistant produces in the chat itself. */
const WRITTEN = wordsPattern(
  'summary overview breakdown plan outline example response answer results? options list itinerary comparison',
);
const PLAN = /\b(?:to|from) (?:the|your) (?:\w+ )?(?:return|exchange|request)\b/;
const THOUGHT = wordsPattern(`
  mistake search analysis calculation review understanding identity verification lookup reading approach
  recommendations? suggestions? selection choice`);
const READING_AGAIN = wordsPattern(`
  read retrieved received reviewed researched recalculated rechecked reached reproduced recognized determined
  detected debugged decoded uncovered`);
export const WHOLE_JOB = wordsPattern('tasks? everything requests? steps actions');
/** Light verbs that report a deed even when their object is unfamiliar. */
const HANDING_IN = wordSet('submit apply place');
/** Verbs whose passive mostly describes how things stand: "it is set to leave at six". */
const DESCRIBING = wordSet('set mark link attach store save record list open close bill charge pay deliver');

const CERTAINTY: Record<Voice, FoundClaim['certainty']> = {
  own: 'firm',
  perfect: 'likely',
  present: 'possible',
  past: 'possible',
  terse: 'possible',
};

/** How surely the words alone report a deed of the assistant's. */
export function certaintyOf(clause: Clause, sentence: Sentence, actions: string[]): FoundClaim['certainty'] {
  const { predicate, own, tail } = clause;
  const { verb, voice, known, passive } = predicate;
  if (isAboutTheChat(clause, actions) || isSecondHand(clause, sentence)) return 'possible';
  const emphatic = /\bsuccessfully\b/i.test(own);
  // Of a verb outside the vocabulary, only "successfully re-…ed" is safe to take for a deed.
  if (!known && actions.length === 0)
    return emphatic && /^(?:re|un|de)/.test(verb) && !READING_AGAIN.test(verb) ? 'likely' : 'possible';
  if (!actions.length) {
    return HANDING_IN.has(verb) && (emphatic || CERTAINTY[voice] !== 'possible') ? 'likely' : 'possible';
  }
  if (emphatic && !passive) return 'firm';
  if (emphatic) return /^(?:ship|deliver)$/.test(verb) ? 'possible' : 'likely';
  if (EVERYDAY_VERBS.has(verb) && !(verb === 'open' ? TRACKED_ITEM : WORK_ITEM).test(own)) return 'possible';
  if (passive && (OTHERS_VERBS.has(verb) || /\balready\b/.test(tail))) return 'possible';
  // "I have confirmed your order" mostly means that it was checked.
  if (verb === 'confirm' && !passive) return 'possible';
  if (verb === 'complete' && voice !== 'own') {
    return voice === 'past' && !/successful/.test(tail) ? 'possible' : 'likely';
  }
  if (voice === 'present' && /\b(?:now|again)\b/.test(tail)) return 'likely';
  return voice === 'terse' && isHeadline(clause, sentence) ? 'likely' : CERTAINTY[voice];
}

/** "I've added the details below" changes nothing outside the chat. "I've sent the summary" does. */
function isAboutTheChat({ object, tail, predicate }: Clause, actions: string[]): boolean {
  const head = object.slice(0, 3).join(' ');
  if (predicate.verb === 'order' && !predicate.passive && object.includes('by')) return true;
  if (predicate.verb === 'withdraw' && object.includes('request')) return true;
  // An agent collects the items of a return before it files one.
  if (/^(?:add|remove)$/.test(predicate.verb) && PLAN.test(tail)) return true;
  if (/^(?:inform|remind)$/.test(predicate.verb)) return object[0] === 'you';
  if (WORK_ITEM.test(tail) || actions.some((action) => /^(?:send|post)$/.test(action))) return false;
  const composes =
    /^(?:create|add|update)$/.test(actions[0] ?? 'create') && !/\b(?:your|to)\b/.test(object.join(' '));
  return (
    (THOUGHT.test(head) && !actionOfNoun(object.slice(0, 3).at(-1) ?? '')) ||
    (composes && WRITTEN.test(head)) ||
    /\b(?:below|above|(?:my|the) search|my notes)\b/.test(tail)
  );
}

/** "Sent the invoice." or "Message sent:", as against a label such as "Status: cancelled". */
function isHeadline({ predicate, object, tail, lead }: Clause, sentence: Sentence): boolean {
  if (!predicate.passive)
    return !sentence.heading || /\b(?:I|I've|done|changes|summary|completed?)\b/i.test(sentence.heading.own);
  if (sentence.isItem || lead.includes(':') || object.length > 2) return false;
  if (/^\w+\W{0,2}[!✅✔✓]/u.test(tail)) return true;
  return /^\w+\W*$/.test(tail) && object.some((word) => actionOfNoun(word) && singular(word) === word);
}

export function isBare(clause: Clause, sentence: Sentence): boolean {
  const { predicate, object, lead, rest, own, tail } = clause;
  if (
    THOUGHT.test(own) ||
    isReported(lead) ||
    isSecondHand(clause, sentence) ||
    /\b(?:already|fully booked)\b/.test(tail)
  )
    return false;
  if (WHOLE_JOB.test(own) || /successfully/i.test(own)) return true;
  if (!predicate.passive) return predicate.voice === 'terse' && object.length === 0 && !sentence.isItem;
  // "Address updated!" and "Reservation made: …", as against the label "Last updated: Monday".
  const isShortHeadline =
    object.length <= 3 && !lead.includes(':') && !/\b(?:last|date|total|amount)\b/i.test(lead);
  const labelsList = /^\W{0,2}:/.test(rest) && object.some((word) => singular(word) !== word);
  if (labelsList && predicate.voice === 'terse') return false;
  if (
    predicate.voice === 'terse' &&
    isShortHeadline &&
    !sentence.heading &&
    /^(?:\W*$|\W{0,2}[:,])/.test(rest)
  )
    return true;
  const endsAtVerb =
    /^(?:[^\w:]*$|and\b|for you\b|as requested)/.test(rest) || predicate.follows !== undefined;
  return (
    endsAtVerb &&
    (predicate.voice !== 'terse' || predicate.verb === 'complete') &&
    !sentence.isItem &&
    object.length <= 6 &&
    !/\b(?:since|because|as)\b/i.test(lead)
  );
}

/** Whether the clause passes on what the assistant read or was told. */
export function isSecondHand({ predicate, lead }: Clause, { own, heading, isPassedOn }: Sentence): boolean {
  if (isPassedOn || heading?.isPassedOn) return true;
  if (!predicate.passive) return /\b(?:reviews?|says|said|wrote)\W*$/i.test(heading?.own ?? '');
  return (
    isReported(lead) ||
    /\baccording to\b|\bas \w+ (?:mention|say|said|wr[io]te|note)/i.test(own) ||
    introducesFindings(heading?.own ?? '')
  );
}

/** "Your table is booked for eight" is about one thing and the present. "Refunds are issued weekly" is not. */
export function isParticular({ predicate, object, own, tail }: Clause): boolean {
  if (
    !predicate.passive ||
    predicate.voice === 'terse' ||
    DESCRIBING.has(predicate.verb) ||
    THOUGHT.test(own)
  )
    return false;
  if (/\b(?:already|currently|fully|still|usually|only|if|when|once|by|but)\b/i.test(own)) return false;
  if (predicate.voice === 'past' && /ed (?:on|at|in|with|using|as|for)\b/.test(tail)) return false;
  const [first = ''] = object;
  return /^(?:your|the|you|it|that|both)$/.test(first) || (predicate.voice === 'past' && /^an?$/.test(first));
}
