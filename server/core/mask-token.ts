// The form of the tokens that masking puts in place of private values. They are stored, so it is fixed.
import { sha256 } from './hash.js';

/** One for each hex digit. Without vowels, d, g or s they spell no word and no word ending. */
const LETTERS = 'bcfhjklmnpqrtvwz';
const L = `[${LETTERS}]`;

/** The digit makes detectors read a token as an id, which a name or a birthday is not. */
const CODE = `\\d${L}{10}`;

export const NAME_TOKEN = `Name_${L}{8}`;

/**
 * An address has the codes of the names in its mailbox after the `@`. An id ends in the code of its shape.
 * A long number keeps its last four digits.
 */
export const TOKEN = [
  NAME_TOKEN,
  `birthday_${L}{8}`,
  `email_${CODE}@(?:${L}{8}(?:\\.${L}{8})?|masked)`,
  `(?:(?:card|account|phone)_${CODE}|id_${CODE}${L}{2})(?:_\\d{4})?`,
  `(?:secret|ssn|ip|address)_${CODE}`,
].join('|');

const ANY_TOKEN = new RegExp(TOKEN, 'gi');
const SECRET_TOKEN = new RegExp(`secret_${CODE}`, 'g');
const ID_TOKEN = new RegExp(`^id_${CODE}(${L}{2})`, 'i');

/** Blanks the tokens of secrets, which differ from project to project. */
export function withoutSecrets(text: string): string {
  return text.replace(SECRET_TOKEN, 'secret_');
}

export function toLetters(hex: string): string {
  return hex.replace(/./g, (digit) => LETTERS.charAt(parseInt(digit, 16)));
}

/**
 * An 8-bit hash of an id's shape, so that a masked order number can be told apart from a masked customer
 * number.
 */
export function shapeCode(shape: string): string {
  return toLetters(sha256(shape).slice(0, 2));
}

export function shapeCodeIn(id: string): string | undefined {
  return ID_TOKEN.exec(id)?.[1];
}

/**
 * Reduces each token in a text to its code. The words that all tokens share say nothing about the masked
 * values.
 */
export function withoutKinds(text: string): string {
  if (!text.includes('_')) return text;
  return text.replace(ANY_TOKEN, (token) => token.replace(/^[a-z]+_|@masked$/gi, ''));
}
