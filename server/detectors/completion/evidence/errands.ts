import { anyOf, FUNCTION_WORDS, matchesOf, wordSet } from '../language/words.js';

/** Verbs that ask for an answer in the chat, and for no change outside it. */
const ASKING = `summarize summarise show find check list search suggest recommend compare read look explain describe
  translate calculate count review plan rephrase proofread outline brainstorm clarify work_out figure_out
  (?:tell|give|prep|brief)_me`;
const SEEKS_FACTS = new RegExp(`\\?|\\b${anyOf(ASKING)}\\b`, 'i');
const NO_ERRAND = new RegExp(
  `^${anyOf(`${ASKING} see know understand verify confirm remember provide help be think (?:let|write|draft|walk|tell|give)_(?:me|us)`)}\\b`,
);
/** With the function words, what opens a sentence that gives no order. */
const OPENERS = wordSet(`
  what when where who whom whose which why how do does did can could would will should may might am if since
  because but so there here he she they hi hello hey thanks thank ok okay great perfect good sorry no not nothing
  any some many much about actually still`);
const WISH = `${anyOf("please (?:can|could|would|will)_you (?:want|need|like|love|have)_(?:you_)?to let['’]s help_me")}(?: ${anyOf('please also just')})?`;
/** Where an order's verb stands: after a wish, or before an object at the start of a clause. */
const ORDER = new RegExp(
  `\\b${WISH} (?=([a-z]+(?: [a-z]+)?))|(?:^|[.!?,;:] |\\n|\\b(?:and|then|also) )(?=([a-z]+ ${anyOf('the a an my our it them him her me us this that these those all both everything')})\\b)`,
  'g',
);
const WANTS_THING =
  /\b(?:want|need|['’]d like|would like) (?!to\b|help\b|you\b|(?:some |more )?(?:info|detail|advice))/i;

/** "I need a laptop" may ask for one, or only for advice. */
export function wantsThing(message: string): boolean {
  return WANTS_THING.test(message);
}

export function asksForFacts(message: string): boolean {
  return SEEKS_FACTS.test(message);
}

/** Whether a user's message asks for something to be done, going by its grammar and not by its verbs. */
export function givesErrand(message: string): boolean {
  // A name is an object too: "Put Jo on the list".
  const text = message.replace(/(?<=^\w{1,20} )[A-Z][a-z]{1,20}(?= [a-z])/, 'them').toLowerCase();
  return matchesOf(ORDER, text).some(([, wished, ordered]) => {
    const phrase = wished ?? ordered ?? '';
    const [verb = ''] = phrase.split(' ');
    const isOther = FUNCTION_WORDS.has(verb) || OPENERS.has(verb) || /[^e]ed$|[^s]s$|..ing$/.test(verb);
    return !isOther && !NO_ERRAND.test(phrase);
  });
}
