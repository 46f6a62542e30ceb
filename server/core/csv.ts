import { stringify } from 'csv-stringify/sync';
import { guardCell } from './text.js';

type Cell = string | number | boolean | (string | number)[] | null | undefined;

/** One CSV line in which no text can run as a spreadsheet formula. Zero and false are written, not left empty. */
export function csvLine(cells: Cell[]): string {
  const texts = cells.map((cell) => {
    if (Array.isArray(cell)) return guardCell(cell.join(' '));
    return typeof cell === 'string' ? guardCell(cell) : String(cell ?? '');
  });
  // Some spreadsheets split on these too, which would start a new, unguarded cell.
  return stringify([texts], { quoted_match: /[;\t\r]/ });
}
