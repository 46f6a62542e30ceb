import { actionOfNoun, actionOfVerb, OPENING_VERBS } from '../language/actions.js';
import { certaintyOf, isBare, isParticular, isSecondHand, TRACKED_ITEM, WHOLE_JOB } from './certainty.js';
import type { Clause } from './clauses.js';
import {
  admitsWait,
  announcesPlan,
  isHistory,
  isHypothetical,
  isNegatedSubject,
  isRetracted,
} from './hedges.js';
import { findAmounts, findMentions, type Mentions } from '../language/mentions.js';
import type { Sentence } from '../language/sentences.js';
import { OBJECT_END, readThings, type Things } from './things.js';
import { singular, topicOf, wordSet, wordsPattern } from '../language/words.js';

/** Words that report a deed. Whether a `possible` one is a claim depends on the rest of the record. */
export interface FoundClaim extends Mentions {
  quote: string;
  /** Any of these bears it out. Empty for "it is done", and for a verb that the vocabulary lacks. */
  actions: string[];
  /** The base form, or the word as written when the vocabulary lacks it. */
  verb: string;
  /** `stated` claims come from the application or the rule file, and are beyond doubt. */
  certainty: 'stated' | 'firm' | 'likely' | 'possible';
  /** How far the action must have got: "submitted" needs less than "processed", and that less than "complete". */
  needs: 'begun' | 'lodged' | 'finished';
  /** The words that say what was acted on. */
  topic: string[];
  /** Whether it is a short statement that ends at its verb, as reports of a deed do: "Your order is cancelled." */
  isBare: boolean;
  /** How it is put. Absent for claims that the application or the rule file gives. */
  manner?: Things & {
    /** The words that name what was acted on. */
    object: string[];
    isPassive: boolean;
    isSecondHand: boolean;
    isParticular: boolean;
    /** Whether it tells of something that happened, not of how things stand. */
    isEvent: boolean;
    /** Whether it shares its subject with the words before it: "is committed and pushed". */
    isChained?: boolean;
    /** Whether it is in headline style: "Address updated". */
    isTerse?: boolean;
    /** Whether it is drawn from the words before it: "so access has been granted". */
    isConsequence?: boolean;
  };
  tenant?: string;
  /** Totals that the message goes on to give for the deed. */
  totals?: { quote: string; amount: number }[];
}

/** Verbs whose object can name another action: "sent an invitation" invites, and "sent $5" pays. */
const CARRIER_VERBS = wordSet('send create add schedule file open raise arrange set');
/** "The refund details" are not a refund. */
const INFORMATION = wordSet(`
  details information info policy options history summary search review instructions eligibility availability
  reason method id number`);
const RELATIVES = wordSet('that who whom where what how why');
const IN_CALENDAR = /\b(?:to|in|on) (?:\w+ ){1,2}calendar\b|\bcalendar entry\b/i;
const HUMAN = wordsPattern('human agent representative specialist supervisor team department colleague');

/** The actions that the object's head noun names: the last noun of "the order cancellation request". */
function actionsOfObject(object: string[]): string[] {
  const end = object.findIndex((word, at) => at > 0 && OBJECT_END.has(word));
  const head = end === -1 ? object : object.slice(0, end);
  if (INFORMATION.has(head.at(-1) ?? '')) return [];
  const named = head.flatMap((word) => actionOfNoun(word) ?? []).slice(-1);
  if (named.length || !head.some((word) => singular(word) === 'request')) return named;
  return object.flatMap((word) => actionOfVerb(word) ?? actionOfNoun(word) ?? []).slice(0, 1);
}

function actionsOf({ predicate: { verb, known }, object, own }: Clause): string[] {
  if (/^(?:connected|passed|referred|routed)$/.test(verb) && HUMAN.test(own)) return ['handoff'];
  const entersDate = /^(?:add|noted|entered|mark|make)$/.test(verb) && IN_CALENDAR.test(own);
  if (entersDate) return ['schedule'];
  if (!known || (verb === 'handoff' && !HUMAN.test(own) && !/\b(?:you|your|I)\b/i.test(own))) return [];
  if (verb === 'raise' && /\b(?:to|by) [$€£]?\d/.test(own)) return ['update'];
  const action = actionOfVerb(verb);
  const named = actionsOfObject(object[0] === 'care' ? object.slice(2) : object);
  if (verb === 'secure' && /\b(?:room|table|seat|spot|ticket)s?\b/.test(own)) return ['book'];
  if (verb === 'issue' && !named.length) return ['send', 'create', 'add'];
  if (!action) return /^(?:apply|make)$/.test(verb) && named[0] === 'book' ? ['book', 'update'] : named;
  if (verb === 'resolve' && !TRACKED_ITEM.test(own)) return [];
  if (verb === 'transfer')
    return HUMAN.test(own) || /^you(?:,to|,over|$)/.test(object.join()) ? ['handoff'] : ['pay', 'update'];
  if (verb === 'forward' && HUMAN.test(own)) return [action, 'handoff'];
  if (verb === 'add' && /\bback\b/.test(own) && findAmounts(own).length) return ['refund', 'add'];
  if (verb === 'return' && (findAmounts(own).length || /\b(?:money|funds|amount|payment)\b/.test(own)))
    return ['refund'];
  if (!CARRIER_VERBS.has(verb)) return [action];
  if (verb === 'set') return named[0] === 'schedule' ? ['schedule', action] : [action];
  if (verb === 'send' && named[0] === 'invite') return named;
  const pays = verb === 'send' && !named.length && findAmounts(own).length > 0;
  return [...new Set([action, ...named, ...(pays ? ['pay'] : [])])];
}

/** The deed that a clause reports, unless it only imagines, denies or recalls one. */
export function readClause(sentence: Sentence, clause: Clause): FoundClaim | undefined {
  const { predicate, lead, object, own, tail } = clause;
  const { verb, voice, passive } = predicate;
  const actions = actionsOf(clause);
  const isRelative = passive
    ? RELATIVES.has(clause.wordBefore) && !/(?:^|[,;:—–])\W*that\s?$/i.test(lead)
    : /^(?:that|which|what|as)$/.test(clause.wordBefore) && !/confirm|note|know/.test(lead);
  if (
    isRelative ||
    isHypothetical(lead, sentence.own, passive) ||
    (passive ? isNegatedSubject(object.join(' ')) : /^(?:no|nothing|none)$/.test(object[0] ?? '')) ||
    isHistory(tail, passive) ||
    isRetracted(clause.rest, actions) ||
    (voice !== 'own' && sentence.heading && announcesPlan(sentence.heading.own) && !/successfully/.test(own))
  ) {
    return undefined;
  }
  const isVague = predicate.known && !actions.length;
  // "Your massage is confirmed for Friday" may stand for a booking.
  const confirmsPlan = verb === 'confirm' && passive && /^\W*for\b/.test(clause.rest);
  if (confirmsPlan && isVague) actions.push('book', 'schedule');
  else if (
    isVague &&
    /^(?:make|do|confirm|start|give)$/.test(verb) &&
    object.length > 1 &&
    !WHOLE_JOB.test(own)
  )
    return undefined;

  const begun =
    OPENING_VERBS.has(verb) ||
    /^(?:place|file)$/.test(verb) ||
    admitsWait(sentence.own) ||
    (verb === 'schedule' && actions.length > 1 && actions.some((one) => /^(?:refund|pay)$/.test(one)));
  const lodged =
    /\brequests?\b|(?<!as|you) requested/i.test(own) ||
    (!actionOfVerb(verb) && !/^(?:complete|finish|do)$/.test(verb));
  const items = clause.isLast ? sentence.items.map((item) => item.own) : [];
  const { head, target, detail, listed, isPlural } = readThings(
    object,
    passive ? tail : '',
    clause.isLast ? sentence.items : [],
  );
  // A capital that only opens the sentence marks no name.
  const mentions = findMentions(
    voice === 'terse' ? own.replace(/^\p{Lu}(?=\p{Ll})/u, (letter) => letter.toLowerCase()) : own,
    items,
  );
  const deed: Omit<FoundClaim, keyof Mentions> = {
    quote: clause.quote,
    actions,
    verb,
    certainty: certaintyOf(clause, sentence, actions),
    needs: begun ? 'begun' : lodged ? 'lodged' : 'finished',
    isBare: isBare(clause, sentence),
    manner: {
      head,
      target,
      detail,
      listed,
      isPlural,
      object: topicOf(object.join(' ')),
      isPassive: passive,
      isSecondHand: isSecondHand(clause, sentence),
      isParticular: isParticular(clause),
      isEvent: voice === 'own' || voice === 'perfect',
      isConsequence: passive && /\b(?:so|means|meaning) (?:\S+ ){1,5}$/i.test(lead),
      isTerse: voice === 'terse',
      isChained: passive && predicate.follows !== undefined,
    },
    topic: topicOf(predicate.follows && passive ? `${object.join(' ')} ${own}` : own),
  };
  return Object.assign(deed, mentions);
}
