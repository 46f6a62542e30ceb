import { actionOfVerb, LIGHT_VERBS, verbOfPast } from '../language/actions.js';
import { wordSet } from '../language/words.js';

/**
 * How a deed is put. `own`: "I sent it". `perfect`: "it has been sent". `present`: "it is sent".
 * `past`: "it was sent". `terse`: "Message sent" or "Sent the message".
 */
export type Voice = 'own' | 'perfect' | 'present' | 'past' | 'terse';

/** A verb that reports something as done. Positions count words. */
export interface Predicate {
  at: number;
  /** Where its auxiliaries, or "I", begin. */
  from: number;
  /** The base form, or the word as written when the vocabulary lacks it. */
  verb: string;
  known: boolean;
  voice: Voice;
  /** Whether its object comes before it. */
  passive: boolean;
  /** The predicate whose subject it shares: "was packed and sent". */
  follows?: Predicate;
}

const ADVERBS = wordSet(`
  successfully now just also already then finally both all fully since officially immediately correctly
  automatically indeed actually therefore properly permanently safely subsequently additionally`);
const HAVE = wordSet("have has 've 's");
const BE = wordSet("is are 's 're");
const WAS = wordSet('was were');
const SPEAKER = wordSet('i we');
const JOINERS = wordSet('and , then but');
const MODALS = wordSet(
  "will would should could may might must can cannot 'll 'd to not never shouldn't couldn't wouldn't",
);
/** Adjectives that report a deed, with the verb that each stands for. */
const STATES = new Map([
  ...['complete', 'successful', 'succeeded', 'live'].map((word) => [word, 'complete'] as const),
  ['active', 'activate'],
]);
const SUCCEEDING = wordSet('succeeded went gone ran');
const AUXILIARIES = new Set([...MODALS, ...HAVE, ...BE, ...WAS, 'be', 'being', 'been']);
const DETERMINERS = wordSet(
  'the a an your my our their his her its this that these those all both it them you',
);
const OTHER_PAST = wordSet('read found went took got saw ran gave put');
/** Words that may follow "Message sent" without making "Message" the sender. */
const AFTER_TERSE = wordSet('successfully to for with and : , ; (');

const PHRASAL: Record<string, string> = {
  'set up': 'create',
  'put in': 'submit',
  'turned on': 'enable',
  'turned off': 'disable',
  'switched on': 'enable',
  'switched off': 'disable',
  'shut down': 'disable',
  'rolled back': 'revert',
  'rolled out': 'deploy',
  'backed up': 'backup',
  'topped up': 'add',
  'signed up': 'register',
  'handed off': 'handoff',
  'handed over': 'handoff',
  'went out': 'send',
  'gone out': 'send',
  'wrote to': 'message',
  'got rid': 'remove',
  'taken off': 'remove',
  'blocked off': 'schedule',
  'blocked out': 'schedule',
  'pushed back': 'postpone',
  'added up': 'calculated',
  'ran successfully': 'complete',
  'reached out': 'contact',
  'went through': 'complete',
  'gone through': 'complete',
  'taken care': 'handle',
  'carried out': 'perform',
  'kicked off': 'start',
};
const PHRASAL_VERBS = new Map(Object.entries(PHRASAL));
/** The words whose verb depends on their neighbours. */
const LOOKS_AROUND = wordSet(`let told set put ${Object.keys(PHRASAL).join('\n').replace(/ .*/g, '')}`);

/** The nearest earlier word that is not an adverb or "gone ahead and". */
function previous(words: string[], at: number): number {
  let before = at - 1;
  for (;;) {
    if (ADVERBS.has(words[before] ?? '')) before--;
    else if (words[before] === 'and' && words[before - 1] === 'ahead') before -= 3;
    else return before;
  }
}

type Frame = Pick<Predicate, 'from' | 'voice' | 'passive' | 'follows'>;

/** Reads the auxiliaries before a verb. A negation or a modal breaks every one of these chains. */
function frameOf(words: string[], at: number, last: Predicate | undefined): Frame | undefined {
  const first = previous(words, at);
  const second = previous(words, first);
  const [near = '', far = ''] = [words[first], words[second]];
  const chained = last && { from: at, voice: last.voice, passive: last.passive, follows: last };

  if (SPEAKER.has(near)) return { from: first, voice: 'own', passive: false };
  if (HAVE.has(near) && SPEAKER.has(far)) return { from: second, voice: 'own', passive: false };
  if (HAVE.has(near) && JOINERS.has(far) && last?.voice === 'own') return chained;
  // "It was packed and has been sent" has one subject.
  const sharing = (before: string) => (before === 'and' && last?.passive ? { follows: last } : {});
  if (near === 'been' && HAVE.has(far)) {
    const subject = words[previous(words, second)] ?? '';
    return MODALS.has(subject) || SPEAKER.has(subject)
      ? undefined
      : { from: second, voice: 'perfect', passive: true, ...sharing(subject) };
  }
  if (BE.has(near) && !SPEAKER.has(far))
    return { from: first, voice: 'present', passive: true, ...sharing(far) };
  if (WAS.has(near) && !SPEAKER.has(far))
    return { from: first, voice: 'past', passive: true, ...sharing(far) };
  if (JOINERS.has(near) && last) {
    const between = words.slice(last.at + 1, at);
    // "will be packed and sent" continues another chain.
    const interrupted = between.some((word) => /^(?:will|be|would|who|not)$/.test(word));
    // In "the lamp, bought for $9" the verb only describes the noun.
    const describes = last.passive
      ? between.length > 1
      : /^(?:for|on|at|in|by|with|from)$/.test(words[at + 1] ?? '');
    return interrupted || (near === ',' && describes) ? undefined : chained;
  }
  return undefined;
}

/** Tells "Created ticket T-1 for you" from "Updated total: $5" and "Shared files are listed here". */
function takesObject(words: string[], at: number): boolean {
  const [next = '', ...rest] = words.slice(at + 1);
  if (DETERMINERS.has(next) || /[\d./_]/.test(next) || /^(?:to|and|;|,)$/.test(next)) return true;
  // "Sent Ana an email" has its recipient first.
  if (at === 0 && /^(?:an?|the)$/.test(rest[0] ?? '') && !/^(?::|on|at|for|by|in|with|as)$/.test(next))
    return true;
  if (
    at > 0 ||
    /^(?::|on|at|for|by|in)$/.test(next) ||
    rest.some((word) => word === ':' || (word !== 'to' && AUXILIARIES.has(word)))
  )
    return false;
  return rest.slice(0, 3).some((word) => word === 'to' || /\d/.test(word));
}

/** Headline style, which has no auxiliary. */
function terseFrame(words: string[], at: number, last: Predicate | undefined): Frame | undefined {
  const before = previous(words, at);
  const next = words[at + 1];
  if (before < 0 || /^[:;,]$/.test(words[before] ?? '')) {
    if (words[before] === ',' && !/^(?:done|ok|okay|sure)$/.test(words[before - 1] ?? '')) return undefined;
    const emphatic = words[at - 1] === 'successfully' || next === 'successfully';
    if (!emphatic && !(next === undefined ? before < 0 : takesObject(words, at))) return undefined;
    // In "Order 12: cancelled successfully" the label is what was acted on.
    return { from: at, voice: 'terse', passive: words[before] === ':' && !DETERMINERS.has(next ?? '') };
  }
  // Headlines come in runs: "Email sent; event cancelled".
  const start =
    last?.voice === 'terse' ? words.slice(0, at).findLastIndex((word) => /^[,;]$/.test(word)) + 1 : 0;
  const plain = !words
    .slice(start, at)
    .some((word) => AUXILIARIES.has(word) || /^(?:you|i)$|n't$/.test(word));
  const closes = next === undefined || AFTER_TERSE.has(next);
  return plain && closes && at - start <= 5 ? { from: at, voice: 'terse', passive: true } : undefined;
}

/** "I was able to send" and "I managed to send". */
function achievedFrom(words: string[], at: number): number | undefined {
  if (words[previous(words, at)] !== 'to') return undefined;
  const lead = words.slice(Math.max(0, at - 6), at).join(' ');
  const match =
    /\b(?:i|we) (?:was able|were able|(?:have |'ve )?(?:managed|proceeded)) to(?: successfully)?$/.exec(lead);
  return match ? at - match[0].split(' ').length : undefined;
}

/** The vocabulary's verb for the word at this place, alone or with its particle. */
function verbAt(words: string[], at: number): string | undefined {
  const word = words[at] ?? '';
  if (!LOOKS_AROUND.has(word)) return STATES.get(word) ?? verbOfPast(word);
  const following = words.slice(at + 1, at + 5);
  if (word === 'let')
    return words.slice(at + 1, at + 8).includes('know') && following[0] !== 'me' ? 'notify' : undefined;
  if (word === 'told')
    return following[0] === 'you' || !/^(?:i|'ve|have)$/.test(words[at - 1] ?? '') ? undefined : 'notify';
  if (word === 'set' && words[at - 1] === 'all') return 'complete';
  if (word === 'put' && !/^(?:in|together)$/.test(following[0] ?? '')) {
    if (following.includes('hold')) return 'pause';
    return following.some((one) => /^(?:in|into|on|onto)$/.test(one)) ? 'add' : undefined;
  }
  // These take their particle after the object too, as in "turned the lights off".
  const isSplit = /^(?:turned|handed|pushed|rolled|topped|signed)$/.test(word);
  const particle = isSplit ? following.find((one) => PHRASAL_VERBS.has(`${word} ${one}`)) : following[0];
  return STATES.get(word) ?? PHRASAL_VERBS.get(`${word} ${particle}`) ?? verbOfPast(word);
}

/** "It succeeded" and "it went through" need no auxiliary. */
function succeededFrame(words: string[], at: number): Frame | undefined {
  const lead = words.slice(Math.max(0, at - 3), at);
  const negated = lead.some((word) => MODALS.has(word) || word.endsWith("n't"));
  // "I went through your orders" is reading.
  return negated || lead.some((word) => SPEAKER.has(word))
    ? undefined
    : { from: at, voice: 'perfect', passive: true };
}

function isKnown(verb: string): boolean {
  return actionOfVerb(verb) !== undefined || LIGHT_VERBS.has(verb);
}

function predicateAt(words: string[], at: number, last: Predicate | undefined): Predicate | undefined {
  const word = words[at] ?? '';
  const achieved = achievedFrom(words, at);
  if (achieved !== undefined && !ADVERBS.has(word)) {
    return { at, from: achieved, verb: word, known: isKnown(word), voice: 'own', passive: false };
  }
  const verb = verbAt(words, at);
  if (!verb && !OTHER_PAST.has(word) && !/[^e]ed$/.test(word)) return undefined;
  const succeeded =
    (verb !== undefined && SUCCEEDING.has(word)) || (verb === 'complete' && words[at - 1] === 'has');
  const frame = succeeded
    ? succeededFrame(words, at)
    : (frameOf(words, at, last) ?? (verb && verb !== 'give' ? terseFrame(words, at, last) : undefined));
  if (!frame || (STATES.has(word) && !frame.passive)) return undefined;
  return { at, verb: verb ?? word, known: verb !== undefined && isKnown(verb), ...frame };
}

/** Finds every verb that reports a deed, whatever the deed is: reading verbs too, as others chain on them. */
export function findPredicates(words: string[]): Predicate[] {
  const found: Predicate[] = [];
  for (const at of words.keys()) {
    const predicate = predicateAt(words, at, found.at(-1));
    if (predicate) found.push(predicate);
  }
  return found;
}
