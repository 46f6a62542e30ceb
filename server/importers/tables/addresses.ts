import { InputError } from '../../core/errors.js';

const MAX_UNADDRESSED = 5_000_000;
const ROW_OR_CELL = /<(?:\w{1,20}:)?(row|c)(?=[\s/>])(?=([^<>]*))/g;
const ADDRESS = /\sr=["']([A-Za-z]*)(\d+)["']/;

/** A is 1. */
export function columnNumber(letters: string): number {
  return Array.from(letters).reduce((sum, letter) => sum * 26 + parseInt(letter, 36) - 9, 0);
}

function columnLetters(number: number): string {
  if (number < 1) return '';
  return columnLetters(Math.floor((number - 1) / 26)) + String.fromCharCode(65 + ((number - 1) % 26));
}

/** A sheet may leave out the address of a row or cell that follows the one before. The library needs them all. */
export function withAddresses(sheet: string): string {
  const pieces: string[] = [];
  let [row, column, copied] = [0, 0, 0];
  for (const { 0: opening, 1: tag, 2: attributes = '', index } of sheet.matchAll(ROW_OR_CELL)) {
    const [given, letters = '', number] = ADDRESS.exec(attributes) ?? [];
    row = given ? Number(number) : row + Number(tag === 'row');
    if (tag === 'row') column = 0;
    else column = given ? columnNumber(letters.slice(0, 4)) : column + 1;
    if (given) continue;
    const end = index + opening.length;
    if (pieces.push(`${sheet.slice(copied, end)} r="${columnLetters(column)}${row}"`) > MAX_UNADDRESSED) {
      const limit = MAX_UNADDRESSED.toLocaleString('en');
      throw new InputError(`a sheet has more than ${limit} cells without an address; save it as CSV`);
    }
    copied = end;
  }
  return pieces.join('') + sheet.slice(copied);
}
