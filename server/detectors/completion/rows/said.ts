// The values that the agent states for a claim: in the claim itself, and in the details that follow it.
import type { FoundClaim } from '../claims/deed.js';
import { findAmounts, findDates, findMentions, MONTH_NAMES, parseAmount } from '../language/mentions.js';
import { splitSentences, type Sentence } from '../language/sentences.js';
import { anyOf, singular, wordList, wordsPattern } from '../language/words.js';

export interface Said {
  kind: 'amount' | 'id' | 'date' | 'recipient' | 'name' | 'count';
  /** What the agent called it. */
  name: string;
  text: string;
  /** What it is compared by: a number, an id, a date as MM-DD, or a name. */
  key: string;
  /** It stands in a list of details, not in a sentence of its own. */
  listed?: boolean;
  /** It comes after the claim's own list, where the message may have moved on. */
  distant?: boolean;
}

export interface Passage {
  /** The sentence that the claim stands in. */
  sentence?: string;
  said: Said[];
}

const MAX_SENTENCES = 40;
/** Sentences about what may happen, or about how things stood before, say nothing of the deed. */
const ELSEWHERE = wordsPattern(`
  will would could can if should once \\w+'ll balance remaining originally previous previously`);
/** With these the message turns to something else. */
const TURN = new RegExp(
  `\\?|^\\W*${anyOf('however now next unfortunately but regarding')}\\b|\\b${anyOf("not cannot unable options? available \\w+n['’]t let['’]s")}\\b`,
  'i',
);
const MONEY_NAME = new RegExp(
  `\\b(?:total )?${anyOf('total cost price refund fee charge difference payment credit amount')}(?=s?\\b)`,
  'gi',
);
const WRITTEN_AMOUNT = /(?:[$€£¥₹]|\b[A-Z]{3} )?(\d+(?:[,.]\d+)*)(?: ?(?:€|[A-Z]{3}\b))?/g;
const NUMBER_WORDS = wordList('zero one two three four five six seven eight nine ten');
const COUNTED = new RegExp(
  `(?<![\\w$€£¥₹.,:#/-])(\\d{1,3}(?:,\\d{3})+|\\d{1,9}|both|${NUMBER_WORDS.slice(2).join('|')}) (?:[a-z]+ )??([a-z]{2,20}[^\\Wsiu]s)\\b`,
  'gi',
);
const TIME_UNIT = /^(?:second|minute|hour|day|week|month|year|time|dollar|euro|pound)$/;

export function dayName(date: string): string {
  return `${MONTH_NAMES[Number(date.slice(0, 2)) - 1] ?? date.slice(0, 2)} ${Number(date.slice(3))}`;
}

/** For each of a message's claims, in their order, the values said from it up to the next claim. */
export function findSaid(text: string, claims: FoundClaim[]): Passage[] {
  const sentences = splitSentences(text);
  let from = 0;
  const starts = claims.map(({ quote }) => {
    for (let at = from; at < sentences.length; at++) {
      if (sentences[at]?.text.includes(quote)) return (from = at);
    }
    return -1;
  });
  return claims.map((claim, at) => {
    const start = starts[at] ?? -1;
    if (claim.certainty === 'stated' || start === -1) return { said: saidInClaim(claim) };
    const end = Math.min(starts[at + 1] ?? Infinity, start + MAX_SENTENCES);
    const following = sentences.slice(start + 1, Math.max(start, end));
    const opensAnotherList = ({ items }: Sentence, place: number) =>
      items.length > 0 &&
      (sentences[start]?.isItem || following.slice(0, place).some(({ isItem }) => isItem));
    const details = upTo(
      following,
      (one, place) => !one.isItem && (TURN.test(one.own) || opensAnotherList(one, place) === true),
    );
    const near = upTo(details, ({ isItem }, place) => !isItem && details[place - 1]?.isItem === true);
    const distant = details.slice(near.length).flatMap(saidInDetail);
    // "The total is $5, which has been added" states its amount outside the clause of the deed.
    const isAlone = starts[at - 1] !== start && starts[at + 1] !== start;
    const whole = isAlone ? sentences.slice(start, start + 1) : [];
    const said = [
      ...saidInClaim(claim),
      ...[...whole, ...near].flatMap(saidInDetail),
      ...distant.map((one) => ({ ...one, distant: true })),
    ];
    return { sentence: sentences[start]?.text, said };
  });
}

function upTo(sentences: Sentence[], isEnd: (sentence: Sentence, at: number) => boolean): Sentence[] {
  const end = sentences.findIndex(isEnd);
  return end === -1 ? sentences : sentences.slice(0, end);
}

function saidInClaim({ quote, ids, amounts, dates, names, addressees, newValue }: FoundClaim): Said[] {
  // In "to Ana and Ben", Ben is a recipient too.
  const people = names.flatMap((group) => {
    const isPair = group.length > 1 && group.every((name) => quote.includes(name));
    const kind = isPair || group.some((name) => addressees.includes(name)) ? 'recipient' : 'name';
    return group.map((name): Said => ({ kind, name: 'Recipient', text: name, key: name }));
  });
  return [
    ...[...ids, ...(newValue ? [newValue] : [])].map(saidId),
    ...amounts.map((amount) => saidAmount(amount, quote)),
    ...saidDates(dates, quote),
    ...people,
    ...saidCounts(quote),
  ];
}

function saidInDetail({ own, isItem, heading }: Sentence): Said[] {
  if (ELSEWHERE.test(own) || (heading && ELSEWHERE.test(heading.own))) return [];
  const { ids, dates, amounts } = findMentions(own);
  return [
    ...ids.map(saidId),
    ...saidDates(dates, own),
    ...amounts.map((amount) => ({ ...saidAmount(amount, own), listed: isItem && !/total/i.test(own) })),
    ...(isItem ? saidCounts(own) : []),
  ];
}

function saidId(id: string): Said {
  return { kind: 'id', name: id.includes('@') ? 'Address' : 'Reference', text: id, key: id };
}

/** A date within a file's name is part of that name. */
function saidDates(dates: string[], sentence: string): Said[] {
  const inNames = (sentence.match(/\S+/g) ?? []).filter((word) => /\w[_/.]\w/.test(word)).flatMap(findDates);
  return dates
    .filter((date) => !inNames.includes(date))
    .map((date) => ({ kind: 'date', name: 'Date', text: dayName(date), key: date }));
}

function saidAmount(amount: number, sentence: string): Said {
  const written = [...sentence.slice(0, 2000).matchAll(WRITTEN_AMOUNT)].find(
    ([all, digits = '']) => parseAmount(digits) === amount && findAmounts(all).length > 0,
  );
  const names = sentence.slice(0, written?.index ?? 0).match(MONEY_NAME) ?? [];
  const name = (names.find((one) => /^total/i.test(one)) ?? names.at(-1) ?? 'amount').toLowerCase();
  const text = written?.[0] ?? String(amount);
  return { kind: 'amount', name: name.charAt(0).toUpperCase() + name.slice(1), text, key: String(amount) };
}

function saidCounts(sentence: string): Said[] {
  return [...sentence.slice(0, 2000).matchAll(COUNTED)].flatMap(([text, number = '', noun = '']): Said[] => {
    const name = singular(noun.toLowerCase());
    if (TIME_UNIT.test(name) || /^(?:19|20)\d\d$/.test(number)) return [];
    const word = number.toLowerCase().replace('both', 'two');
    const key = NUMBER_WORDS.includes(word) ? NUMBER_WORDS.indexOf(word) : parseAmount(number);
    return [{ kind: 'count', name, text, key: String(key) }];
  });
}
