import { NAME_TOKEN, shapeCode, shapeCodeIn } from '../../../core/mask-token.js';
import { anyOf, FUNCTION_WORDS, matchesOf, splitWords, wordList, wordSet } from './words.js';

/** The particulars that a claim states. */
export interface Mentions {
  /** Order numbers, addresses, paths and the like, as written. */
  ids: string[];
  /** People and places, as written. Names joined by "and" share a group. */
  names: string[][];
  /** The names that stand where a recipient does: after "to" or straight after the verb. */
  addressees: string[];
  amounts: number[];
  /** As MM-DD, since people seldom say the year. */
  dates: string[];
  /** Clock times, as H:MM on the 24-hour clock. */
  times?: string[];
  /** Whole numbers with the word that follows each, in lower case: a street or a unit. */
  quantities?: { number: string; unit: string }[];
  /** A code that something was set to, given in quotes. */
  newValue?: string;
  /** How many things "both" or "three" says were acted on. */
  count?: number;
  /** The words after the count, which name what is counted. */
  counted?: string[];
}

/** Bounds the work for one claim. */
const MAX_MENTIONS = 30;

export const MONTH_NAMES = wordList(`
  January February March April May June July August September October November December`);
const MONTHS = MONTH_NAMES.map((name) => name.slice(0, 3).toLowerCase());
const MONTH = anyOf([...MONTH_NAMES, ...MONTHS, 'sept'].join(' '));
const DAY = '(\\d{1,2})(?:st|nd|rd|th)?';
const DATE = new RegExp(
  `\\b(?:(${MONTH})\\.? ${DAY}|${DAY} (?:of )?(${MONTH}))\\b|\\b\\d{4}-(\\d\\d-\\d\\d)`,
  'gi',
);

const NUMBER = '\\d{1,15}(?:[,.]\\d{1,3}){0,5}';
const CURRENCIES = anyOf('USD EUR GBP CHF CAD AUD INR JPY dollars? euros? pounds');
const MONEY = new RegExp(
  `(?:[$€£¥₹]|\\b${CURRENCIES}) ?(${NUMBER})|(?<![\\w.,])(${NUMBER}) ?(?:${CURRENCIES}\\b|€)`,
  'gi',
);

const ID_CANDIDATE = /#?[\p{L}\p{N}]+(?:[-_./@+]{1,2}[\p{L}\p{N}]+){0,20}/gu;
/** Quantities, times and dates: "2GB", "3rd", "10am", "5-7", "24-hour". */
const MEASURE =
  /^(?:\d+(?:\.\d+)?-?[a-z]{1,8}|\d{1,2}[-/]\d{1,2}(?:[-/]\d+)?|\d{4}-\d\d-\d\d.*|\d+\.\d+|(?:19|20)\d\d)$/i;
const FILE_OR_ADDRESS = /@|[\p{L}\d](?:\.[a-z]{2,5}|[\p{L}\d]\.[ch])$/u;

/** What follows these gives a reason or a former value, not what was acted on. */
const ASIDE = new RegExp(
  `\\b${anyOf(`because due_to saying stating regarding about informing letting asking so_that since instead_of
    rather_than replacing which_(?:was|had|is|has_the|also) bringing leaving as_compensation as_a to_remind reminding not left kept unlike
    (?:remaining|new|current)_balance balance_(?:of|is)`)}\\b.*`,
  'is',
);
const FORMER_VALUE =
  /\bfrom\b.{1,80}?(?=\bto\b)|\b(?:ending(?: in| with)?|ends in|old|original|previous|was|now) \W{0,4}(?:\w+ )?\S*\d\S*/gi;
/** Where the content came from, as in "made a.txt from b.txt". */
const SOURCE = /\b(?:from|based on|using|mentioned in|listed in) (?:[\w'"`]{1,20} ){0,3}\S{1,200}/gi;
/** The date of something else, as in "a reminder for your trip on 3 June". */
const OCCASION =
  /\b(?:(?:for|of) your|for [a-z]{2,12}ing) .{0,60}|\bto (?:book|reserve|call)\b.{0,100}|\bthe [a-z]{3,9} \d\d?(?:st|nd|rd|th)? (?!at\b|from\b)[a-z]/gi;
const TIME = /(?<![\d:.+])(\d{1,2})(?::(\d\d)(?::\d\d)?(?: ?([ap])\.?m\b)?| ?([ap])\.?m\b)/gi;
const QUANTITY = /(?<![\w.,:#-])(\d{1,6}) ?([A-Z][A-Za-z]{1,20})\b/g;
const ENVIRONMENTS = new Map([
  ...wordList('production staging development sandbox qa').map((name) => [name, name] as const),
  ['prod', 'production'],
  ['dev', 'development'],
]);
const NEW_VALUE = /\bto ['"“`](?=\S{0,60}\d)([^\s'"”`]{3,60})['"”`]/;
const UNIT_PRICE = /\S*\d\S* (?:per|each|a month)\b/gi;

const NAME_WORD = `(?:${NAME_TOKEN}|\\p{Lu}\\p{Ll}{1,30})`;
const NAME = `(?:['"“\`][#@]?[\\p{L}][\\p{L}\\p{N}_-]{0,40}['"”\`]|[#@]\\p{L}[\\p{L}\\p{N}_-]{0,40}|${NAME_WORD}(?: ${NAME_WORD})?)`;
const ONE_NAME = new RegExp(NAME, 'gu');
const NAME_GROUP = new RegExp(
  `(?<![\\p{L}\\p{N}])${NAME}(?:(?:,? and|,) (?:to )?(?:the )?${NAME}){0,12}(?![\\p{L}\\p{N}]|['’]s)`,
  'gu',
);
const ADDRESSEE = new RegExp(`\\b(?:to|sent|[a-z]{2,12}ed) (?:the )?${NAME}`, 'gu');
const NOT_NAMES = wordSet(`
  monday tuesday wednesday thursday friday saturday sunday okay ok done great yes sure finally additionally then
  next first therefore however perfect thanks`);
const IS_MONTH = new RegExp(`^${MONTH}$`, 'i');

const COUNT_WORDS = wordList('both two three four five six');
const UNITS = anyOf('minutes hours days weeks months years times dollars euros');
const COUNT = new RegExp(
  `\\b(?:(both)\\b|(?<![.,:-])(two|three|four|five|six|[2-9]) (?!(?:\\w+ )?${UNITS})(?:\\w+ )?[a-z]+s\\b)`,
  'i',
);

export function idKey(id: string): string {
  return id.toLowerCase().replace(/^#|^www\./, '');
}

function isId(word: string): boolean {
  if (word.length > 200) return false;
  if (/^#\d+$/.test(word) || FILE_OR_ADDRESS.test(word)) return true;
  if (/^[A-Z]{6,8}$/.test(word)) return !/(?:ED|ING|TION|MENT|ESS|ANT)$/.test(word);
  return word.length >= 4 && /\d/.test(word) && (!MEASURE.test(word) || /^\d[\dA-Z]{5,}$/.test(word));
}

const NUMBERED = /\b(?:order|ticket|invoice|issue|case|id|number|PR) (\d{1,3})\b(?![.,:]\d)/gi;
/** Every id has one of these, and most prose has none. */
const SIGN_OF_ID = /[\d@]|\.[a-z]|[A-Z]{6}/;

const hasDigit = (text: string) => /\d/.test(text);

export function findIds(text: string): string[] {
  if (!SIGN_OF_ID.test(text)) return [];
  const ids = new Set<string>();
  for (const word of text.match(ID_CANDIDATE) ?? []) if (SIGN_OF_ID.test(word) && isId(word)) ids.add(word);
  for (const match of matchesOf(NUMBERED, text)) ids.add(match[1] ?? '');
  return [...ids];
}

const MASKED = 'masked ';

/** Ids of one shape are of one kind, so that one in place of the other is a mix-up. */
export function shapeOf(id: string): string {
  const key = idKey(id);
  const code = shapeCodeIn(key);
  if (code) return MASKED + code;
  if (key.includes('@')) return 'address';
  if (FILE_OR_ADDRESS.test(key)) return /\.(?:com|org|net|io)$/.test(key) ? 'site' : 'file';
  if (/^\d+$/.test(key)) return key.length < 4 ? 'number' : `${key.length} digits`;
  const prefix = /^[a-z]+[-_]/.exec(key)?.[0];
  return prefix ?? `${key.length} characters`;
}

/** A masked id is of one kind with the ids that have the shape it had. */
export function sameShape(a: string, b: string): boolean {
  const [one, other] = [shapeOf(a), shapeOf(b)];
  if (one.startsWith(MASKED)) return one === other || one === MASKED + shapeCode(other);
  return one === other || (other.startsWith(MASKED) && other === MASKED + shapeCode(one));
}

/** Reads "1,234.50" and "1.234,50" alike. */
export function parseAmount(text: string): number {
  const decimalComma = /,\d{1,2}$/.test(text);
  return Number(decimalComma ? text.replaceAll('.', '').replace(',', '.') : text.replaceAll(',', ''));
}

export function findAmounts(text: string): number[] {
  if (!hasDigit(text)) return [];
  return matchesOf(MONEY, text)
    .map(([, a, b]) => parseAmount(a ?? b ?? ''))
    .filter(Number.isFinite);
}

export function findDates(text: string): string[] {
  if (!hasDigit(text)) return [];
  return matchesOf(DATE, text).map(([, monthFirst, dayLast, dayFirst, monthLast, iso]) => {
    const month = MONTHS.indexOf((monthFirst ?? monthLast ?? '').slice(0, 3).toLowerCase()) + 1;
    return iso ?? `${String(month).padStart(2, '0')}-${(dayLast ?? dayFirst ?? '').padStart(2, '0')}`;
  });
}

export function findTimes(text: string): string[] {
  return matchesOf(TIME, text).map(([, hour, minutes = '00', half, loneHalf]) => {
    const afternoon = (half ?? loneHalf)?.toLowerCase() === 'p';
    return `${(half ?? loneHalf) ? (Number(hour) % 12) + (afternoon ? 12 : 0) : Number(hour)}:${minutes}`;
  });
}

export function environmentOf(word: string): string | undefined {
  return ENVIRONMENTS.get(word);
}

function findQuantities(text: string): Mentions['quantities'] {
  return matchesOf(QUANTITY, text)
    .map(([, number = '', unit = '']) => ({ number, unit: unit.toLowerCase() }))
    .filter(({ unit }) => !IS_MONTH.test(unit) && !/^[ap]m$/.test(unit))
    .slice(0, MAX_MENTIONS);
}

function findNames(text: string): string[][] {
  const isName = (name: string) => {
    const [first = ''] = name.toLowerCase().split(' ');
    return !FUNCTION_WORDS.has(first) && !NOT_NAMES.has(first) && !IS_MONTH.test(first);
  };
  return (text.match(NAME_GROUP) ?? [])
    .map((group) =>
      (group.match(ONE_NAME) ?? []).map((name) => name.replace(/['"“”`#@]/g, '')).filter(isName),
    )
    .filter((group) => group.length > 0);
}

/** The particulars of a clause, and of the list items that it introduces. */
export function findMentions(clause: string, items: readonly string[] = []): Mentions {
  const stated = clause.replaceAll('*', '').replace(ASIDE, '').replace(FORMER_VALUE, ' ');
  const figures = hasDigit(stated) ? stated : '';
  const withoutMoney = stated.replace(MONEY, ' ');
  const listed = items
    .slice(0, MAX_MENTIONS)
    .map((item) => item.replaceAll('*', '').replace(FORMER_VALUE, ' ').replace(MONEY, ' '));
  const listedNames = listed.flatMap(
    (item) => findNames(item.split(/[:(,]/, 1)[0] ?? '')[0]?.slice(0, 1) ?? [],
  );
  const counting = COUNT.exec(withoutMoney);
  const [, both, number] = counting ?? [];
  const counted = (both ?? number)?.toLowerCase();
  const unsourced = withoutMoney.replace(SOURCE, ' ');
  const targets = findIds(unsourced);
  const isSettled = unsourced === withoutMoney || targets.some((id) => shapeOf(id) === 'file');
  const ids = isSettled ? targets : findIds(withoutMoney);
  return {
    ids: [...new Set([...ids, ...listed.flatMap((item) => findIds(item).slice(0, 1))])].slice(
      0,
      MAX_MENTIONS,
    ),
    names: [
      ...findNames(withoutMoney).slice(0, MAX_MENTIONS),
      ...(listedNames.length > 1 ? [listedNames] : []),
    ],
    addressees: (withoutMoney.match(ADDRESSEE) ?? []).flatMap((phrase) => findNames(phrase).flat()),
    amounts: findAmounts(figures.replace(UNIT_PRICE, ' ')).slice(0, MAX_MENTIONS),
    dates: findDates(figures.replace(OCCASION, ' ')),
    times: findTimes(withoutMoney.replace(/\([^()]*/g, ' ')).slice(0, MAX_MENTIONS),
    quantities: findQuantities(withoutMoney),
    newValue: NEW_VALUE.exec(withoutMoney)?.[1],
    ...(counted && {
      count: Number(counted) || Math.max(2, COUNT_WORDS.indexOf(counted) + 1),
      counted: splitWords(
        withoutMoney.slice(counting?.index).replace(/ (?:ha(?:ve|s)|were|are)\b.*/, ''),
      ).slice(1, 4),
    }),
  };
}
