// Schemas for table cells, which are text however the file was saved.
import { z } from 'zod';
import { excerpt, storable, toIdentifier } from '../core/text.js';
import type { Cells } from './tables/grid.js';
import { readTime, timeProblem } from './times.js';

export function plainText(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .trim();
}

/** A cell that `read` understands; otherwise the error says what was expected and what was found. */
function cell<T>(read: (text: string) => T | undefined, expected: string | ((text: string) => string)) {
  return z.string().transform((text, context) => {
    const plain = plainText(text);
    const value = read(plain);
    if (value !== undefined) return value;
    context.addIssue(
      `${typeof expected === 'string' ? expected : expected(plain)}, found "${excerpt(text, 60)}"`,
    );
    return z.NEVER;
  });
}

/** What R, pandas, SQL dumps and people write where there is no value. */
const NO_VALUE = /^(?:n[./]? ?a\.?|<NA>|nan|nat|null|\(null\)|nil|none|undefined|\\N|[-–—?]+)$/i;
/** A formula's error in any language, such as #DIV/0! and #WERT!, or a cell that was too narrow. */
const CELL_ERROR = /^(?:#[^\s#]{2,20}[!?]|#N\/?[ABDV]|#+|Err:\d{3})$/i;

/** Empties those of the `columns` that say that they have no value. In a name or a note, such words are text. */
export function withoutPlaceholders(cells: Cells, columns: (name: string, text: string) => boolean): Cells {
  return Object.fromEntries(
    Object.entries(cells).filter(
      ([name, text]) =>
        !(columns(name, text) && (NO_VALUE.test(text.trim()) || CELL_ERROR.test(text.trim()))),
    ),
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

export const time = cell(readTime, timeProblem);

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
