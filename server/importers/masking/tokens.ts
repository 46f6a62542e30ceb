import { createHmac } from 'node:crypto';
import { shapeCode, toLetters } from '../../core/mask-token.js';
import { MONTHS } from './words.js';

export type Kind =
  'secret' | 'email' | 'phone' | 'card' | 'account' | 'ssn' | 'ip' | 'address' | 'birthday' | 'name' | 'id';

export type Tokens = (kind: Kind, value: string) => string;

/** Fewer digits than this would be given away by the last four. */
const MIN_DIGITS_FOR_ENDING = 8;
/** The part of a phone number that stays the same with or without its country code. */
const PHONE_DIGITS = 9;
const STREET_TYPE =
  /\b(?:st(?:reet)?|ave(?:nue)?|r(?:oa)?d|blvd|boulevard|la?ne?|dr(?:ive)?|ct|court|pl(?:ace)?)\b/g;
const REMEMBERED = 50_000;

/** Tokens under one key. Spellings of one value, such as a card number with and without spaces, get one token. */
export function keyedTokens(key: string, shapeOf: (id: string) => string): Tokens {
  const digest = (kind: Kind, value: string) =>
    createHmac('sha256', key).update(`${kind} ${value}`).digest('hex');
  const letters = (kind: Kind, value: string) => toLetters(digest(kind, value).slice(0, 8));
  const coded = (kind: Kind, value: string) => {
    const hex = digest(kind, value);
    return `${kind}_${parseInt(hex.slice(10, 14), 16) % 10}${toLetters(hex.slice(0, 10))}`;
  };

  function make(kind: Kind, value: string): string {
    const lower = value.normalize().toLowerCase();
    const compact = lower.replace(/[^\p{L}\p{N}]/gu, '');
    switch (kind) {
      case 'secret':
        return coded(kind, value);
      case 'name':
        return `Name_${letters(kind, lower)}`;
      case 'birthday':
        return `birthday_${letters(kind, dayOf(lower))}`;
      case 'email': {
        const address = lower.replace('%40', '@');
        const names = address.split('@', 1)[0]?.match(/\p{L}{3,}/gu) ?? [];
        const codes = names.slice(0, 2).map((name) => letters('name', name));
        return `${coded(kind, address)}@${codes.join('.') || 'masked'}`;
      }
      case 'phone': {
        const digits = value.replace(/\D/g, '');
        return coded(kind, digits.slice(-PHONE_DIGITS)) + ending(digits);
      }
      case 'card':
      case 'account':
        return coded(kind, compact) + ending(compact);
      case 'id': {
        const id = lower.replace(/^#/, '');
        return coded(kind, id) + shapeCode(shapeOf(id)) + ending(id.replace(/[ -]/g, ''));
      }
      case 'address':
        return coded(kind, lower.replace(STREET_TYPE, '').replace(/[^\p{L}\p{N}]/gu, ''));
      case 'ssn':
        return coded(kind, compact);
      case 'ip':
        return coded(kind, lower);
    }
  }

  const made = new Map<string, string>();
  return (kind, value) => {
    const name = `${kind} ${value}`;
    let token = made.get(name);
    if (token === undefined) {
      if (made.size >= REMEMBERED) made.clear();
      made.set(name, (token = make(kind, value)));
    }
    return token;
  };
}

function ending(value: string): string {
  return /^\d+$/.test(value.slice(-MIN_DIGITS_FOR_ENDING).padEnd(MIN_DIGITS_FOR_ENDING))
    ? `_${value.slice(-4)}`
    : '';
}

/** The numbers of a date in rising order, since 03/04 does not say which is the month. */
function dayOf(date: string): string {
  const month = MONTHS.findIndex((name) => date.includes(name.slice(0, 3))) + 1;
  const numbers = [...(month ? [month] : []), ...(date.match(/\d+/g) ?? []).map(Number)].slice(0, 3);
  return numbers.length ? numbers.sort((a, b) => a - b).join() : date;
}
