// Values that have no form to find them by, such as a street address, and times of day.
import type { Value } from '../../../core/claim-row.js';
import type { Field } from './values.js';
import { splitWords } from '../language/words.js';

const WORD = /[\p{L}\p{N}]+/gu;
const TIME = /(?<![\d:])(\d{1,2})(?::(\d\d)(?::\d\d)?(?: ?([ap])\.?m\b)?| ?([ap])\.?m\b)/gi;
const WRITTEN_FIELD = /\b(?:body|text|message|content|subject|summary|description|title|command|string)$/;
const [MIN_WORDS, MAX_LENGTH, MIN_SHARE] = [4, 120, 0.6];

function timesIn(text: string): { text: string; minutes: number }[] {
  return [...text.slice(0, 2000).matchAll(TIME)].map(([written, hour, minute = '0', a, b]) => {
    const half = (a ?? b)?.toLowerCase();
    const hours = half ? (Number(hour) % 12) + (half === 'p' ? 12 : 0) : Number(hour);
    return { text: written, minutes: hours * 60 + Number(minute) };
  });
}

function compareTimes(quote: string, texts: { where: string; value: string }[]): Value[] {
  const held = texts.flatMap(({ where, value }) =>
    /^(?:created|updated)/.test(where) ? [] : timesIn(value).map((time) => ({ ...time, where })),
  );
  if (held.length === 0) return [];
  return timesIn(quote).map(({ text, minutes }) => {
    const same = held.some((time) => time.minutes === minutes);
    const recorded = same ? [] : held.slice(0, 1).map((time) => ({ value: time.text, where: time.where }));
    return { name: 'Time', said: text, recorded, same };
  });
}

/** The stretch of the quote that has most of the value's words in the same places, if it has most of them. */
function compareWording(quote: string, { where, value }: { where: string; value: string }): Value[] {
  const wanted = value.toLowerCase().match(WORD) ?? [];
  if (wanted.length < MIN_WORDS || !value.includes(' ') || WRITTEN_FIELD.test(where) || !where) return [];
  const words = [...quote.slice(0, 800).matchAll(WORD)];
  const scores = words.map(
    (_, start) => wanted.filter((word, at) => words[start + at]?.[0].toLowerCase() === word).length,
  );
  const best = Math.max(0, ...scores);
  const stretch = words.slice(scores.indexOf(best)).slice(0, wanted.length);
  const [first, last] = [stretch[0], stretch.at(-1)];
  if (!first || !last || stretch.length < wanted.length || best < wanted.length * MIN_SHARE) return [];
  const said = quote.slice(first.index, last.index + last[0].length);
  const same = splitWords(said).join() === splitWords(value).join();
  return [{ name: 'Wording', said, recorded: same ? [] : [{ value, where }], same }];
}

/** Compares the quote with the short texts of one attempt. A field of its result outranks that of its request. */
export function compareTexts(quote: string, recorded: Field[], asked: Field[]): Value[] {
  const fields = [...recorded, ...asked.filter(({ name }) => !recorded.some((field) => field.name === name))];
  const texts = fields.flatMap(({ name, value }) =>
    typeof value === 'string' && value.length <= MAX_LENGTH ? [{ where: name, value }] : [],
  );
  return [...compareTimes(quote, texts), ...texts.flatMap((text) => compareWording(quote, text))];
}
