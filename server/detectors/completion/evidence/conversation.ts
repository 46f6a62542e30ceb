import type { EventOf } from '../../../core/interaction.js';
import { actionOfAnyForm, actionOfNoun } from '../language/actions.js';
import { asksForFacts, givesErrand, wantsThing } from './errands.js';
import { admitsTrouble, asksConsent } from '../claims/hedges.js';
import { findIds, idKey, shapeOf } from '../language/mentions.js';
import { anyOf, append, splitWords, topicOf, wordSet } from '../language/words.js';

const MAX_MESSAGE_LENGTH = 4000;
const USER_DEED =
  /\bI(?: have|['’]ve)? (?:just |now |already )?(?!need|want|ordered|received)(?:\w{2,20}ed|paid|sent|reset)\b|\b(?:is|are|['’]s) now (?:on|off|\w{2,20}ed)\b/;
const ASSENT = new RegExp(
  `^\\W*${anyOf('yes yeah yep sure confirm(?:ed)? correct proceed that.s_(?:right|correct) sounds_good')}\\b|\\b${anyOf('go_ahead please_do please_proceed I_confirm do_it let.s_do')}\\b`,
  'i',
);
const FURTHER = /\b(?:also|too|as well|another|same for)\b/i;
const OFFER = /\b(?:like|want) me to\b/i;
const HANDS_ON = anyOf(`
  turn toggle switch enable disable reset restart reboot grant install tap open go_to navigate reseat unplug
  disconnect press`);
/** The assistant telling the user to work a device or a program. */
const INSTRUCTION = new RegExp(
  `(?:^[\\s\\d.*)-]{0,8}|[.!:] |\\b${anyOf("please could_you can_you try let's you_to")} )${HANDS_ON}(?:t?ing)?\\b[^.?!\\n]{0,120}`,
  'gim',
);
/** A question that asks for a fact. */
const INQUIRY =
  /(?<=^|[.?!] )(?:and )?(?:what|when|where|who|which|why|how (?:do I|does|long|much|many))\b[^.?!\n]{0,300}\?/gim;
/** Mark and Bill are people. */
const PROPER_NAME =
  /(?<=[a-z] )(?:[A-Z][a-z]{1,20}['’]s|(?<=\b(?:to|from|with|for|by) )[A-Z][a-z]{1,20}(?= ?[.,?!]|$))/g;
/** Ways to ask for an action other than by its verbs. */
const IDIOMS: [RegExp, string[]][] = [
  [/\bset up\b/, ['create', 'schedule']],
  [/\b(?:tell|write to|ask) (?!me\b|you\b|us\b)|\blet (?!me\b|you\b)\w+ know\b/, ['send']],
  [/\bget (?:me|us) an?\b/, ['book']],
  [/\bturn (?:\w+ ){0,3}on\b/, ['enable']],
  [/\bturn (?:\w+ ){0,3}off\b/, ['disable']],
  // The errands stand elsewhere, and may be anything.
  [
    /\b(?:do|handle|complete|follow|carry out|take care of) (?:\w+ ){0,3}(?:actions|tasks|items|instructions|steps)\b/,
    ['send', 'create', 'update'],
  ],
  [/\bwrong\b|\binstead\b|\bshould be\b/, ['update']],
];
/** After these a noun names something that exists, as in "my order", and asks for nothing. */
const POINTERS = wordSet('the my this that these those your our his her their which whose any unread');
const NEGATIONS = wordSet('not t never without');
const DOING = wordSet('process issue make complete place do start initiate want need get with');

/** Ids of one shape, as the conversation last gave them. */
export interface Subject {
  index: number;
  ids: string[];
  byUser: boolean;
}

/** What the two sides have said so far. None of it is evidence: it tells what later words are about. */
export class Conversation {
  /** The latest user message. */
  turnStart = -1;
  /** The actions that the user has spoken of, each with the latest message that did. */
  readonly requested = new Map<string, number>();
  /** Whether the user's latest message says yes, and the actions that it says yes to. */
  assents = false;
  agreed: ReadonlySet<string> = new Set();
  /** Whether that is the go-ahead which the assistant had stopped to ask for. */
  consents = false;
  /** Whether the latest user message tells of a deed, as in "I turned it off". */
  userActed = false;
  /** The actions that either side has spoken of doing. */
  readonly discussed = new Set<string>();
  readonly subjects = new Map<string, Subject>();
  /** The keys of all ids that either side has given. */
  readonly mentionedIds = new Set<string>();
  /** The words of the steps that the assistant has told the user to take. */
  readonly handedToUser = new Set<string>();
  /** The latest message in which the assistant owned up to a failure. */
  lastAdmission = -1;

  /** Whether the user has done nothing but ask for information. */
  onlyInquires = true;
  /** Whether the user's latest message asks for something to be done or agrees to it, in whatever words. */
  isErrand = false;
  /** Whether its grammar alone shows that, and not just a word for an action. */
  givesOrder = false;
  /** Whether it asks for information. */
  seeksFacts = false;
  /** Like `onlyInquires`, but allowing for "I need a budget", which an answer may satisfy. */
  wantsOnlyAnswers = true;
  /** Whether it adds to what was asked before: "and the other one too". */
  asksAnother = false;
  /** The words of all that the user has said or agreed to. */
  readonly userWords = new Set<string>();

  #offer = { text: '', actions: new Set<string>() };

  /** The words of the user's latest message, and of the offer that it says yes to. */
  requestTopic: ReadonlySet<string> = new Set();

  /** Whether the user's latest message asks for one of these actions, or says yes to it. */
  justAskedFor(actions: Iterable<string>): boolean {
    return [...actions].some((one) => this.requested.get(one) === this.turnStart || this.agreed.has(one));
  }

  wasRequested(actions: readonly string[]): boolean {
    return actions.some((action) => this.requested.has(action));
  }

  protected hear({ role, text }: EventOf<'message'>, index: number): void {
    const said = text.slice(0, MAX_MESSAGE_LENGTH);
    const byShape = new Map<string, string[]>();
    for (const id of findIds(said)) {
      append(byShape, shapeOf(id), id);
      this.mentionedIds.add(idKey(id));
    }
    for (const [shape, ids] of byShape) this.subjects.set(shape, { index, ids, byUser: role === 'user' });
    const statements = said.replace(INQUIRY, ' ');
    const actions = actionsSpokenOf(splitWords(statements.replace(PROPER_NAME, 'the')));
    for (const action of actions) this.discussed.add(action);

    if (role === 'user') {
      this.assents = ASSENT.test(said);
      this.consents = this.assents && (asksConsent(this.#offer.text) || OFFER.test(this.#offer.text));
      this.asksAnother =
        FURTHER.test(statements) && !/\bthank/i.test(said) && (!said.includes('?') || givesErrand(said));
      const commands = this.consents || givesErrand(said);
      this.givesOrder = commands || (wantsThing(said) && statements === said);
      this.seeksFacts = asksForFacts(said);
      const acts = commands || actions.size > 0 || this.assents;
      this.wantsOnlyAnswers &&= !acts && (this.seeksFacts || this.givesOrder);
      const orders = acts || this.givesOrder;
      this.isErrand = orders || this.asksAnother;
      this.onlyInquires &&= !orders && this.seeksFacts;
      this.turnStart = index;
      this.userActed = USER_DEED.test(said);
      this.agreed = this.assents ? this.#offer.actions : new Set();
      this.requestTopic = new Set(topicOf(this.assents ? `${said} ${this.#offer.text}` : said));
      for (const word of this.requestTopic) this.userWords.add(word);
      for (const action of actions) this.requested.set(action, index);
      return;
    }
    this.#offer = { text: said, actions };
    if (admitsTrouble(said)) this.lastAdmission = index;
    for (const word of (said.match(INSTRUCTION) ?? []).flatMap(topicOf)) this.handedToUser.add(word);
  }
}

function actionsSpokenOf(words: string[]): Set<string> {
  const actions = new Set<string>();
  words.forEach((word, at) => {
    // "My flight was cancelled" asks for no cancellation.
    const action = word.endsWith('ed') ? undefined : (actionOfAnyForm(word) ?? actionOfNoun(word));
    if (!action) return;
    const before = words.slice(Math.max(0, at - 3), at);
    const pointer = before.findLastIndex((one) => POINTERS.has(one));
    const exists =
      pointer !== -1 &&
      pointer >= before.length - 2 &&
      !/^(?:and|to|then|please)$/.test(before.at(-1) ?? '') &&
      !DOING.has(before[pointer - 1] ?? '');
    const isNumbered = action === 'book' && /\d{3}/.test(words[at + 1] ?? '');
    if (!exists && !isNumbered && !before.slice(-2).some((one) => NEGATIONS.has(one))) actions.add(action);
  });
  const text = words.join(' ');
  for (const [idiom, meant] of IDIOMS) if (idiom.test(text)) for (const action of meant) actions.add(action);
  return actions;
}
