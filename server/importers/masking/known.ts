// A value that a field or a phrase has shown to be private is private wherever else the record has it.
import { CARD, DATE, NAME_WORD, PHONE } from './finders.js';
import { betweenTokens, replaceStretches, tokensIn } from './replace.js';
import type { Kind, Tokens } from './tokens.js';
import { isOrdinary } from './words.js';

/** A shorter value would be found by chance, so it needs a word before it that announces an id. */
const MIN_LENGTH = 4;
const ANNOUNCED = /(?:#|\b(?:order|ticket|invoice|issue|case|id|number|PR|customer|user|account):? )$/i;
const RUN = /[\p{L}\p{N}]+/gu;
const FIRST_RUN = /[\p{L}\p{N}]+/u;
const LETTER_RUN = /\p{L}+/gu;
const ADDRESSED = new RegExp(
  `\\b(?:to|and|with|from|[a-z]{2,12}ed|Hi|Hello|Dear|[Tt]hanks|am|I['’]m|[Tt]his is),? (${NAME_WORD})(?: (${NAME_WORD}))?`,
  'gu',
);

/** Where a value of each kind could stand. Its token tells whether it does, even if the value was never seen. */
const ID_LIKE = /[\p{L}\p{N}]+(?:[-_.][\p{L}\p{N}]+){0,12}/gu;
const CANDIDATES: [Kind, RegExp][] = [
  ['birthday', new RegExp(`\\b${DATE}`, 'gi')],
  ['phone', new RegExp(`(?<![\\w.])${PHONE}(?!\\w)`, 'g')],
  ['card', new RegExp(`\\b${CARD}\\b`, 'g')],
  ['account', /\b[A-Za-z]{0,2}\d[A-Za-z\d]{5,32}\b/g],
  ['ssn', /\b[A-Z]{0,2}\d{6,12}\b/g],
  ['secret', /[^\s'"`(*]{0,200}[^\s'"`)*.,;:]/g],
  ['secret', ID_LIKE],
  ['id', ID_LIKE],
];

/** What has been masked in one record. */
export class Known {
  private readonly tokens = new Set<string>();
  /** The kinds whose values are looked for by their tokens. */
  private readonly kinds = new Set<string>();
  /** The name tokens of the words in its email addresses. */
  private readonly mailboxes = new Set<string>();
  /** Values by their first word, in lower case, and then by their length. */
  private readonly values = new Map<string, Map<string, { offset: number; length: number }>>();
  private readonly tokenOfValue = new Map<string, string>();

  constructor(private readonly tokenOf: Tokens) {}

  get isEmpty(): boolean {
    return this.tokens.size === 0;
  }

  /** The token of a value, which is looked for from now on. */
  add(kind: Kind, value: string): string {
    const token = this.tokenOf(kind, value);
    // A secret has one spelling, so whoever has seen it need not try every word.
    if (kind === 'secret') this.tokens.add(token);
    else this.addToken(token);
    if (kind === 'name' || kind === 'email') return token;
    this.addValue(kind === 'id' ? value.replace(/^#/, '') : value, token);
    // People leave out the prefix of gift_card_8190333.
    const number = kind === 'id' && /\D(\d{5,})$/.exec(value)?.[1];
    if (number) this.addValue(number, token);
    return token;
  }

  /** Takes note of the tokens that a text has already. */
  addTokensIn(text: string): void {
    for (const token of tokensIn(text)) this.addToken(token);
  }

  /** A word of a mailbox is a name if someone is addressed by it, as in "sent to Dora". */
  addAddressees(text: string): void {
    if (this.mailboxes.size === 0) return;
    for (const [, ...words] of text.matchAll(ADDRESSED)) {
      for (const word of words) {
        const isName = word && !isOrdinary(word) && this.mailboxes.has(this.tokenOf('name', word));
        if (isName) this.add('name', word);
      }
    }
  }

  /** For a field that holds ids, where even a short value is no chance match. */
  idToken(value: string): string | undefined {
    return this.kinds.has('id') ? this.tokenIfKnown('id', value) : undefined;
  }

  /** In a field's name, a person's name counts only as part of an id. */
  replaceIn(text: string, isKey = false): string {
    let masked = this.values.size ? betweenTokens(text, (plain) => this.replaceValues(plain, isKey)) : text;
    for (const [kind, pattern] of CANDIDATES) {
      if (!this.kinds.has(kind)) continue;
      masked = betweenTokens(masked, (plain) =>
        plain.replace(pattern, (value, start: number) =>
          (/\d/.test(value) || !(isKey || isOrdinary(value))) && standsAlone(plain, start, value)
            ? (this.tokenIfKnown(kind, value) ?? value)
            : value,
        ),
      );
    }
    return this.kinds.has('name')
      ? betweenTokens(masked, (plain) => this.replaceNames(plain, isKey))
      : masked;
  }

  private addToken(token: string): void {
    if (this.tokens.has(token)) return;
    this.tokens.add(token);
    this.kinds.add(token.slice(0, token.indexOf('_')).toLowerCase());
    for (const code of token.split('@')[1]?.split('.') ?? []) this.mailboxes.add(`Name_${code}`);
  }

  private addValue(value: string, token: string): void {
    const first = FIRST_RUN.exec(value);
    if (!first || isOrdinary(value)) return;
    const [word, place] = [first[0].toLowerCase(), { offset: first.index, length: value.length }];
    const places = this.values.get(word) ?? new Map<string, typeof place>();
    this.values.set(word, places.set(`${place.offset} ${place.length}`, place));
    if (!this.tokenOfValue.has(value.toLowerCase())) this.tokenOfValue.set(value.toLowerCase(), token);
  }

  private tokenIfKnown(kind: Kind, value: string): string | undefined {
    const token = this.tokenOf(kind, value);
    return this.tokens.has(token) ? token : undefined;
  }

  private replaceValues(text: string, isKey: boolean): string {
    const found = [];
    for (const { 0: word, index } of text.matchAll(RUN)) {
      let longest: { start: number; end: number; token: string } | undefined;
      for (const { offset, length } of this.values.get(word.toLowerCase())?.values() ?? []) {
        const [start, end] = [index - offset, index - offset + length];
        const value = text.slice(start, end);
        const token = start >= 0 && this.tokenOfValue.get(value.toLowerCase());
        if (!token || !standsAlone(text, start, value) || (isKey && !/\d/.test(value))) continue;
        if (end > (longest?.end ?? 0)) longest = { start, end, token };
      }
      if (longest) found.push(longest);
    }
    return replaceStretches(text, found, (_value, { token }) => token);
  }

  private replaceNames(text: string, isKey: boolean): string {
    const names = [...text.matchAll(LETTER_RUN)].flatMap(({ 0: word, index: start }) => {
      const token = word.length > 1 && word.length < 40 && this.tokenIfKnown('name', word);
      return token ? [{ start, end: start + word.length, word, token }] : [];
    });
    const certain = names.filter(({ start, end, word }, at) => {
      const isPaired = names[at - 1]?.end === start - 1 || names[at + 1]?.start === end + 1;
      const isInId = /^[\w.-]{0,30}\d/.test(text.slice(end, end + 31)) && !isOrdinary(word);
      // MIA is an airport, even if the passenger is Mia.
      return isPaired || isInId || (!isKey && !isOrdinary(word) && !/^\p{Ll}|^[A-Z]{2,3}$/u.test(word));
    });
    return replaceStretches(text, certain, (_word, { token }) => token);
  }
}

/** Whether a value is more than part of a word, an amount or a date that happens to look like it. */
function standsAlone(text: string, start: number, value: string): boolean {
  const end = start + value.length;
  const [before, after] = [text.slice(Math.max(0, start - 12), start), text.slice(end, end + 2)];
  if (/[\p{L}\p{N}]$/u.test(value) && /^[\p{L}\p{N}]/u.test(after) && !/^T\d/.test(after)) return false;
  if (/^\d+$/.test(value) && (/(?:[$€£¥₹]|\d[.,:/-])$/.test(before) || /^[.,:/-]\d/.test(after)))
    return false;
  return (value.length >= MIN_LENGTH && !/^(?:19|20)\d\d$/.test(value)) || ANNOUNCED.test(before);
}
