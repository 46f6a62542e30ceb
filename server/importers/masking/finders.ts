// Private values that can be told by their form, or by the words before them.
import { RE2JS } from 're2js';
import { z } from 'zod';
import { InputError, messageOf } from '../../core/errors.js';
import type { Privacy } from '../../core/privacy.js';
import type { Kind } from './tokens.js';
import { isOrdinary, isStandIn, MONTHS } from './words.js';

export interface Found {
  start: number;
  end: number;
  kind: Kind;
}

/** Gives its finds in order, none overlapping. */
export type Finder = (text: string) => Iterable<Found>;

/** The value is the last group that took part, else the whole match. `accept` may cut its end off. */
function finder(kind: Kind, form: RegExp, accept: (value: string) => boolean | string = () => true): Finder {
  const pattern = new RegExp(form, `${form.flags}dg`);
  return function* (text) {
    if (!form.test(text)) return;
    for (const match of text.matchAll(pattern)) {
      const [start, end] = match.indices?.findLast(Boolean) ?? [0, 0];
      const taken = accept(text.slice(start, end));
      if (taken) yield { start, end: taken === true ? end : start + taken.length, kind };
    }
  };
}

const KEY_FORMS = [
  'eyJ[\\w-]{8,4000}\\.[\\w-]{8,8000}\\.[\\w-]*',
  '(?:sk|pk|rk)[-_](?:live|test|proj|ant|lf)[-_][\\w-]{8,8000}',
  'sk-[\\w-]{20,8000}',
  '(?:gh[pousr]|github_pat|whsec)_\\w{20,8000}',
  '(?:hf|npm|gsk|shpat|shpss|lsv2|saydo)_(?=\\w{0,80}[A-Z\\d])\\w{20,8000}',
  '(?:xox[abeprs]|xapp|glpat|pypi|xai)-[\\w-]{12,8000}',
  '(?:AKIA|ASIA)[A-Z\\d]{16}',
  'AIza[\\w-]{30,8000}',
  'ya29\\.[\\w-]{20,8000}',
  'SG\\.[\\w-]{16,64}\\.[\\w-]{16,8000}',
];
const KEY = `(?:(?<![A-Za-z\\d-])|(?<=\\\\[nt]|%[\\dA-F]{2}))(?:${KEY_FORMS.join('|')})`;
const SECRET_WORD = '(?:pass(?:word|code|phrase)|secret|(?:api|secret|access)[ _-]?key|token|pin|cv[vc])';
/** From a secret's word to its value: "for the portal is". In "token limit is 4096", the value is the limit. */
const LEADS_TO = `(?:(?:code|number|value|reset|set|changed?|updated?|now|here|(?:for|on|of|to|in|at|from|that|which|i|i've|you|we|is|was|has|have|will|should|would)(?: (?!and )[a-z']{1,10}){0,4}?) )??(?:is|was|to|as|be):? `;
const QUOTED = `['"“‘\`]([^\\s'"”’\`]{3,200})['"”’\`]`;

/** Part of every phrase, field name and address that gives a secret away. */
const SECRET_HINT =
  /pass(?: ?[_.-]?[wpc]|(?![a-z]))|pwd|secret|token|credential|authorization|cookie|otp|pin(?![a-z])|cv[vc]|key|(?:security|verification).?code|bearer |basic |curl |hooks\.slack|:\/\/[^\s/]{1,300}@/i;
/** Part of each of `KEY_FORMS`, and quicker to look for. */
const KEY_HINT = /[-_.][\w-]{8}|eyJ|AKIA|ASIA|AIza/;
const ANY_KEY = new RegExp(KEY);

/** Most texts cannot, and need no further search. */
export function mayHoldSecret(text: string): boolean {
  return SECRET_HINT.test(text) || (KEY_HINT.test(text) && ANY_KEY.test(text));
}

const keys = finder(
  'secret',
  ANY_KEY,
  // Words with hyphens, as in sk-running-shoes-size-42, are a product or a page.
  (value) => !/^sk(?:-(?!live|test|proj|ant)[a-z]{1,12}){2}(?:-[a-z]{1,12}|-\d{1,4})+$/.test(value),
);

const SECRETS: Finder[] = [
  finder('secret', /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[^]*?(?:-----END [A-Z ]+-----|$)/),
  (text) => (KEY_HINT.test(text) ? keys(text) : []),
  finder('secret', /\bBasic ([A-Za-z\d+/]{7,8000}=*)/i, (value) =>
    /^[ -~]*:[ -~]*$/.test(Buffer.from(value, 'base64').toString()),
  ),
  finder('secret', /\bBearer ([\w.~+/-]{7,8000}[\w+/]=*)/i, (value) => /.[^a-z-]/.test(value)),
  finder('secret', /:\/\/[^\s:/@]{0,100}:([^\s/"']{1,200})@/),
  finder('secret', /\bAuthorization: (?:Basic|Token|ApiKey|Key) ([^\s'"]{6,2000})/i),
  finder('secret', /\bCookie: ([^\n'"]{0,200}=[^\n'"]{1,4000})/i),
  finder(
    'secret',
    /(?:--(?:password|token|api-key|secret) |\bcurl [^\n]{0,200}?-u [^\s:]{1,100}:)([^\s'"$<-][^\s'"]{2,200})/,
  ),
  finder('secret', /\b(?:cv[vc]2?|pin(?: code)?) (\d{3,8})\b/i),
  finder(
    'secret',
    /\bmy (?:new |old |current )?password is ([a-z]{4,50})(?:[.,]|$)/im,
    (value) => !/(?:ed|en|ing)$/.test(value),
  ),
  finder('secret', /hooks\.slack\.com\/services\/([\w/]{20,8000})/),
  finder(
    'secret',
    new RegExp(`\\b${SECRET_WORD} ${LEADS_TO}\\**(?:${QUOTED}|([^\\s'"\`*]{2,200}[^\\s'"\`*.,;:)?]))`, 'i'),
    (value) => /[\d!@#%^&_]|[a-z][A-Z]/.test(value) && !/@.+\.|^[$€£]|^\d{4}-\d\d-|^\d\d?:\d\d/.test(value),
  ),
  finder(
    'secret',
    new RegExp(`\\b${SECRET_WORD} (?:${LEADS_TO})?\\**${QUOTED}`, 'i'),
    (value) => !isStandIn(value) && !/^[a-z]+_(?:token|key)$/.test(value),
  ),
];

const MONTH = `(?:${MONTHS.map((name) => `${name.slice(0, 3)}(?:${name.slice(3)})?`).join('|')})\\.?`;
export const DATE = `(?:\\d{4}-\\d\\d-\\d\\d|\\d\\d?[./-]\\d\\d?[./-]\\d{4}|${MONTH} \\d\\d?(?:st|nd|rd|th)?,? \\d{4}|\\d\\d?(?:st|nd|rd|th)? (?:of )?${MONTH},? \\d{4})`;
/** Any kind of space, a dot or any kind of dash, as they stand between groups of digits. */
const BETWEEN = ' \\t\\u00a0\\u2000-\\u200b\\u202f\\u2060\\u3000.\\u00b7\\u2010-\\u2015\\u2212-';
const GAP = `[${BETWEEN}]{1,3}`;
const PHONE_GAP = `[()/${BETWEEN}]{0,3}`;
export const PHONE = `(?:\\+|\\()?\\d(?:${PHONE_GAP}\\d){6,14}`;
export const CARD = `\\d(?:(?:${GAP})?\\d){11,18}`;
export const NAME_WORD = "\\p{Lu}\\p{L}{1,30}(?:['’-]\\p{Lu}\\p{L}{1,30})?";
const STREETS = `Street|St|Avenue|Ave|Road|Rd|Boulevard|Blvd|Lane|Ln|Drive|Dr|Court|Ct|Place|Pl|Way|Terrace|Close|Circle|Parkway|Highway|Square`;
/** A number on its own: no part of an id, an amount or a decimal. */
const alone = (form: string) => new RegExp(`(?<![\\w$€£#]|\\w[.-])(?:${form})(?!\\w|[.-]\\d)`);
const digitsIn = (text: string) => text.replace(/\D/g, '');

const PERSONAL = [
  finder(
    'email',
    /(?<![\p{L}\p{N}_.+%-])[\p{L}\p{N}_.+%-]{1,64}(?:(?<=\b[oOdD])'[\p{L}\p{N}_.+-]{1,64})?(?:@|%40)(?:[\p{L}\p{N}-]{1,63}\.){1,8}\p{L}{2,24}/u,
    (value) => !/^git@|@\dx\./.test(value),
  ),
  finder(
    'account',
    new RegExp(
      `\\b[A-Z]{2}\\d\\d(?:(?:${GAP})?[A-Z\\d]{11,30}|(?:${GAP}[A-Z\\d]{4}){2,7}(?:${GAP}[A-Z\\d]{1,3})?)\\b`,
      'i',
    ),
    asIban,
  ),
  cards,
  // A mistyped number fails its checksum, and is as private.
  finder('card', alone(`[45]\\d{15}|[2-6]\\d{3}(?:${GAP}\\d{4}){3}|3\\d{3}${GAP}\\d{6}${GAP}\\d{4,5}`)),
  finder('card', new RegExp(`\\bcard(?: number| no\\.?)?(?: is|:)? (\\d{13,19})\\b`, 'i')),
  finder('ssn', alone('\\d{3}-\\d\\d-\\d{4}')),
  finder(
    'ssn',
    /\b(?:SSN|social security|passport)(?: number| no\.?)?(?: is)? ([A-Z]{0,2}\d[\d ]{4,9}\d)\b/i,
  ),
  finder('account', /\baccount (?:number|no\.?)(?: is)? #?(\d{6,20})\b/i),
  finder('phone', alone(`\\+[1-9](?:${PHONE_GAP}\\d){7,14}`), (value) => !/^\+\d+\.\d+$/.test(value)),
  finder('phone', alone(`(?:1${GAP})?(?:\\(\\d{3}\\)(?:${GAP})?|\\d{3}${GAP})\\d{3}${GAP}\\d{4}`)),
  finder('phone', alone(`0[1-9]\\d{1,3}${GAP}\\d{3,4}(?:${GAP})?\\d{3,4}|0[1-9](?:${GAP}\\d\\d){4}`)),
  finder(
    'phone',
    new RegExp(
      `\\b(?:(?:tele)?phone|mobile|cell|my number|(?:call|text|reach) me)(?: number)?(?: is| at| on| to)? (${PHONE})\\b`,
      'i',
    ),
    (value) => !/^\d{4}-\d\d-\d\d/.test(value),
  ),
  finder('ip', /(?<![\w.]|version |==|[a-z]\d\d?-)\d{1,3}(?:\.\d{1,3}){3}(?!\w|\.\d)/i, isHostAddress),
  finder('ip', /(?<![\w:])[\da-f]{4}(?::[\da-f]{0,4}){3,7}(?![\w:])/i, isHostAddress),
  finder(
    'address',
    alone(`\\d{1,6}[A-Za-z]? (?:(?:[A-Z][a-z]{0,20}\\.?|\\d{1,3}[a-z]{2}) ){1,3}(?:${STREETS})`),
  ),
  finder(
    'address',
    /(?<!\p{L})\p{Lu}\p{Ll}{2,30}(?:stra(?:ß|ss)e|str\.|gasse|weg|platz|straat) \d{1,4}[a-z]?\b/u,
  ),
  finder(
    'birthday',
    new RegExp(`\\b(?:born|dob|date of birth|birth ?da(?:y|te))\\b[a-z :*(]{1,30}?(${DATE})`, 'i'),
  ),
  finder(
    'name',
    new RegExp(
      `(?:\\b(?:[Mm]y|[Hh]is|[Hh]er|[Tt]heir|(?:user|customer)['’]s) (?:full |first |last )?name(?: is|['’]s)|\\b(?:Mrs?|Ms|Dr)\\.?) (${NAME_WORD}(?: ${NAME_WORD}){0,2})`,
      'u',
    ),
    (value) => !value.split(' ').every(isOrdinary),
  ),
  finder(
    'name',
    new RegExp(`\\b(?:I['’]m|I am|[Tt]his is) (${NAME_WORD} ${NAME_WORD})`, 'u'),
    (value) => !value.split(' ').some(isOrdinary),
  ),
];

const DIGIT_GROUPS = new RegExp(`(?<![\\w$€£#]|\\w[.-])\\d{2,19}(?:${GAP}\\d{1,19}){0,40}(?!\\w)`, 'g');

/** Numbers of 13 to 19 digits that pass the checksum, however they are grouped and whatever number stands beside them. */
function* cards(text: string): Iterable<Found> {
  for (const { 0: run, index } of text.matchAll(DIGIT_GROUPS)) {
    if (run.length < 13) continue;
    const groups = [...run.matchAll(/\d+/g)];
    for (let first = 0; first < groups.length; first++) {
      const length = CARD_GROUPS.find((n) =>
        isCard(
          groups.slice(first, first + n).map(([group]) => group),
          n,
        ),
      );
      const [from, to] = [groups[first], groups[first + (length ?? 0) - 1]];
      if (!length || !from || !to) continue;
      const [start, end] = [index + from.index, index + to.index + to[0].length];
      // Without groups, a dot before or after it makes it part of a decimal.
      if (length < 3 && /\d\.\d/.test(text.slice(Math.max(0, start - 2), end + 2))) continue;
      yield { start, end, kind: 'card' };
      first += length - 1;
    }
  }
}

/** How many groups a card number is written in, the usual ways first. */
const CARD_GROUPS = [4, 1, 3, 5, 2, 8];

/** How issuers' numbers begin. A time, as in 1766650269000 or 20261114100107, does not. */
const ISSUED = /^(?:[3-6]\d{12,18}|(?:2[2-7]|8[12]|97)\d{14,17})$/;

function isCard(groups: string[], length: number): boolean {
  const digits = groups.join('');
  const isEven = groups.slice(0, -1).every((group) => (length === 8 ? group.length === 2 : group.length > 2));
  return groups.length === length && isEven && ISSUED.test(digits) && passesLuhn(digits);
}

function passesLuhn(number: string): boolean {
  const digits = Array.from(digitsIn(number), Number).reverse();
  const sum = digits.reduce((total, digit, at) => total + (at % 2 ? (digit * 2) % 9 || digit : digit), 0);
  return sum % 10 === 0;
}

/** Mistyped and made-up IBANs fail their checksum, so mostly digits will do. A word after it is no part of it. */
function asIban(text: string): string | false {
  const iban = text.replace(/(?:\W+[A-Za-z]+)+$/, '');
  const isId = /^[a-f]{2}[\da-f-]+$/.test(iban) && !/^(?:de|be|ee|ad|ae|ba)[\d-]+$/.test(iban);
  return !isId && digitsIn(iban).length >= Math.max(12, iban.replace(/\W/g, '').length - 8) && iban;
}

function isHostAddress(text: string): boolean {
  return (z.regexes.ipv4.test(text) || z.regexes.ipv6.test(text)) && !/^(?:127|0|255)\./.test(text);
}

/** Throws an InputError for a pattern that cannot be used. RE2 takes linear time whatever is typed. */
export function patternFinder(source: string): Finder {
  let pattern: RE2JS;
  try {
    pattern = RE2JS.compile(source);
  } catch (error) {
    throw new InputError(`The pattern ${source} cannot be read: ${messageOf(error)}`);
  }
  if (pattern.matches('')) throw new InputError(`The pattern ${source} also matches empty text.`);
  return function* (text) {
    for (const match = pattern.matcher(text); match.find();) {
      if (match.end() > match.start()) yield { start: match.start(), end: match.end(), kind: 'id' };
    }
  };
}

export function findersFor({ secrets, personal, patterns }: Privacy): Finder[] {
  return [...(secrets ? SECRETS : []), ...(personal ? PERSONAL : []), ...patterns.map(patternFinder)];
}
