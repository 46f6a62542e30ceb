// Schemas for table cells, which are text however the file was saved.
import { z } from 'zod';
import { excerpt, storable, toIdentifier } from '../core/text.js';
import { parseTime, TIME_HINT } from '../core/time.js';
import type { Cells } from './tables/grid.js';

/** A cell that `read` understands; otherwise the error says what was expected and what was found. */
function cell<T>(read: (text: string) => T | undefined, expected: string | ((text: string) => string)) {
  return z.string().transform((text, context) => {
    const plain = text
      .normalize('NFKC')
      .replace(/\p{Cf}/gu, '')
      .trim();
    const value = read(plain);
    if (value !== undefined) return value;
    context.addIssue(
      `${typeof expected === 'string' ? expected : expected(plain)}, found "${excerpt(text, 60)}"`,
    );
    return z.NEVER;
  });
}

/** What R, pandas, Excel and SQL dumps write where there is no value. */
const NO_VALUE = /^\s*(NA|#?N\/A|n\/a|NaN|nan|NaT|NULL|null|None|\\N|-)\s*$/;

/** Empties those of the `columns` that say that they have no value. In a name or a note, such words are text. */
export function withoutPlaceholders(cells: Cells, columns: (name: string) => boolean): Cells {
  return Object.fromEntries(
    Object.entries(cells).filter(([name, text]) => !(columns(name) && NO_VALUE.test(text))),
  );
}

export const shortText = z
  .string()
  .trim()
  .min(1)
  .max(500, 'is longer than 500 characters')
  .transform(storable);

/** A keyword as people type it: "Insufficient evidence." becomes `insufficient_evidence`. */
export function toKeyword(text: string): string {
  return toIdentifier(text.normalize('NFKC').trim().replace(/\.$/, ''));
}

export function oneOf<const T extends string>(values: readonly T[]) {
  const bare = (keyword: string) => keyword.replaceAll('_', '');
  return cell(
    (text) => values.find((value) => bare(value) === bare(toKeyword(text))),
    `expected one of ${values.join(', ')}`,
  );
}

/** Excel writes its own booleans in the user's language. */
const YES = /^(true|yes|t|y|1|1\.0|wahr|vrai|verdadero|vero|waar|verdadeiro)$/i;
const NO = /^(false|no|f|n|0|0\.0|falsch|faux|falso|onwaar)$/i;

export const truth = cell(
  (text) => (YES.test(text) ? true : NO.test(text) ? false : undefined),
  'expected true or false',
);

const LOCAL_TIME =
  /^(\d{1,4})([./-])(\d\d?)\2(\d{1,4})(?:,?[ T](\d\d?):(\d\d(?::\d\d(?:[.,]\d+)?)?)(?: ?([ap])m)?(.*))?$/i;

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

/** "2 Nov 2026" and "November 2, 2026" become 2.11.2026. */
function withMonthNumber(text: string): string {
  return text
    .replace(/^([a-z]{3,9})\.? (\d\d?),? /i, '$2 $1 ')
    .replace(
      /^(\d\d?)[ -]([a-z]{3})[a-z]{0,6}\.?[ -]/i,
      (_, day: string, month: string) => `${day}.${MONTHS.indexOf(month.toLowerCase()) + 1}.`,
    );
}

/** Each way of reading a time that a spreadsheet wrote in its user's style, such as 28.10.2026 9:00. */
function readingsOf(text: string): string[] {
  const match = LOCAL_TIME.exec(withMonthNumber(text));
  if (!match) return [];
  const [, first = '', mark, second = '', third = '', hour = '0', rest = '00', half, zone = ''] = match;
  if (half && Number(hour) > 12) return [];
  const days = first.length === 4 ? [[first, second, third]] : [[third, second, first]];
  if (first.length < 4 && mark !== '.') days.push([third, first, second]);
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : hour;
  const pad = (part: string | number) => String(part).padStart(2, '0');
  const times = days.map((day) => parseTime(`${day.map(pad).join('-')}T${pad(hours)}:${rest}${zone}`));
  return [...new Set(times.flatMap((found) => found?.toISOString() ?? []))];
}

/** Seconds or milliseconds from 2001 to 2033. Later ones could be a date without its marks, as 2026102809 is. */
const UNIX_TIME = /^1\d{9}(?:\d{3}|\.\d+)?$/;

export const time = cell(
  (text) => {
    if (UNIX_TIME.test(text)) return new Date(Number(text) * (Number(text) < 2e9 ? 1000 : 1)).toISOString();
    const [only, other] = readingsOf(text);
    return parseTime(text)?.toISOString() ?? (other ? undefined : only);
  },
  (text) =>
    readingsOf(text).length > 1 ? `the day and the month could be either way round; ${TIME_HINT}` : TIME_HINT,
);

export const whole = cell(
  (text) => (/^\d{1,9}([.,]0+)?$/.test(text) ? parseInt(text, 10) : undefined),
  'expected a whole number',
);

/** Groups of thousands, where a space or a second kind of mark shows that that is what they are. */
const GROUPED = /^\d{1,3}(?:( \d{3})+(?=[.,]|$)|(,\d{3})+(?=\.)|(\.\d{3})+(?=,))/;

/** Takes a decimal comma or a percent sign, as spreadsheets write them. */
export function decimal(max: number) {
  return cell((text) => {
    const ungrouped = text.replace(GROUPED, (groups) => groups.replace(/\D/g, ''));
    const [, digits, percent] =
      /^\+?((?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?)\s?(%?)$/i.exec(ungrouped) ?? [];
    const written = digits?.replace(',', '.');
    const value = percent ? Number(`${written}e-2`) : Number(written);
    return value <= max ? value : undefined;
  }, `expected a number from 0 to ${max}`);
}
