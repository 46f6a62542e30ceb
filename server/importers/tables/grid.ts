// What CSV files and workbooks share: rows of cells under a header that has to be found.
import { InputError } from '../../core/errors.js';
import { excerpt, toIdentifier, unguardCell } from '../../core/text.js';
import type { Located } from '../json-values.js';

export const MAX_LINES_ABOVE_HEADER = 20;

/** An empty cell, a rule, or the end of the code fence that a chat assistant puts around a table. */
const NOTHING = /^[\s`:=-]*$/;

/** A row's cells that are not empty, by column name in lower case with underscores. */
export type Cells = Record<string, string>;

/** The columns that a file is read for. */
export interface Wanted {
  /** It must have one column of each inner list. */
  needed: string[][];
  /** Other headings for a column, which count where the file lacks the column's own. */
  aliases: Record<string, string[]>;
  /** The columns in which the order of day and month, or the decimal mark, is decided by the whole column. */
  times?: string[];
  numbers?: string[];
}

/** A workbook and a JSON file tell numbers from text. */
export type Cell = string | number;

function columnName(heading: string): string {
  const plain = heading.normalize('NFKC').replace(/[\p{Cf}"]|^\s*#|[:*?]+\s*$/gu, '');
  const name = toIdentifier(plain.replace(/(?<=[a-z])(?=[A-Z])/g, ' '));
  return name === 'interaction_id' ? 'interaction' : name;
}

export function columnsOf(headings: string[], { aliases }: Wanted): string[] {
  const columns = headings.map(columnName);
  for (const [name, others] of Object.entries(aliases)) {
    const other = columns.includes(name) ? undefined : others.find((alias) => columns.includes(alias));
    if (other) columns[columns.indexOf(other)] = name;
  }
  return columns;
}

export function isHeader(headings: string[], wanted: Wanted): boolean {
  const columns = columnsOf(headings, wanted);
  return wanted.needed.every((choices) => choices.some((name) => columns.includes(name)));
}

/** `first` is the file's first row that holds anything. */
export function noHeader({ needed }: Wanted, first: string): InputError {
  const names = needed.map((choices) => choices.map((name) => `"${name}"`).join(' or '));
  const list = new Intl.ListFormat('en-GB').format(names);
  return new InputError(
    `found no header row with the columns ${list}; instead it found "${excerpt(first, 80)}"`,
  );
}

export function toCells(columns: string[], cells: Cell[], { numbers }: Wanted): Cells {
  // With an exponent, the number 1.255 cannot be taken for text that means 1255.
  const textOf = (name: string, cell: Cell) =>
    typeof cell === 'number' && numbers?.includes(name) ? cell.toExponential() : String(cell);
  const entries = columns.map((name, index) => [name, textOf(name, cells[index] ?? '')] as const);
  return Object.fromEntries(entries.filter(([name, text]) => name && text.trim() !== ''));
}

/** The rows under `rows[at]`, which is the header. Empty rows and repeats of the header are passed over. */
export function* readGrid(rows: Located<Cell[]>[], at: number, wanted: Wanted): Generator<Located<Cells>> {
  const cellsOf = (row?: Located<Cell[]>) => (row && 'value' in row ? row.value.map(String) : []);
  let columns = readHeader(cellsOf(rows[at]), wanted);
  const names = new Set(cellsOf(rows[at]).map((heading) => heading.trim().toLowerCase()));
  names.delete('');

  // Sorting a sheet moves rows above its header. Unlike a title, they hold a value that recurs below it.
  const position = columns.findIndex((name) => wanted.needed.at(-1)?.includes(name));
  const valueOf = (row: Located<Cell[]>) => cellsOf(row)[position]?.trim();
  const below = new Set(at ? rows.slice(at + 1).map(valueOf) : []);
  const sorted = rows.slice(0, at).some((row) => valueOf(row) && below.has(valueOf(row)));

  for (const row of sorted ? rows : rows.slice(at + 1)) {
    if ('error' in row) {
      yield row;
      continue;
    }
    const cells = cellsOf(row);
    if (cells.every((cell) => NOTHING.test(cell))) continue;
    // Files that were joined together repeat their header, not always in the same order.
    if (cells.some((cell) => names.has(cell.trim().toLowerCase())) && isHeader(cells, wanted)) {
      columns = readHeader(cells, wanted);
    } else {
      const unguarded = row.value.map((cell) => (typeof cell === 'string' ? unguardCell(cell) : cell));
      yield { line: row.line, value: toCells(columns, unguarded, wanted) };
    }
  }
}

function readHeader(headings: string[], wanted: Wanted): string[] {
  const columns = columnsOf(headings, wanted);
  const twice = columns.find((name, index) => name && columns.indexOf(name) !== index);
  if (twice) throw new InputError(`the header names the column "${excerpt(twice, 60)}" twice`);
  return columns;
}
