// A search has to look for a private value's token too.
import type { Privacy } from '../../core/privacy.js';
import { createMasker } from './masker.js';
import { splitTokens } from './replace.js';
import { keyedTokens, type Kind } from './tokens.js';

/** The most words of one value, such as an IBAN in groups. */
const MAX_WORDS = 9;

/** What a value can be that only its field's name has shown to be private. */
const PERSONAL: [Kind, RegExp][] = [
  ['phone', /^[+(]?(?:\d[\s().-]*){7,20}$/],
  ['card', /^(?:\d[\s.-]*){12,19}$/],
  ['account', /^[A-Za-z]{0,2}(?:\d[\s.-]*){5}/],
  ['ssn', /^[A-Za-z]{0,2}(?:\d[\s.-]*){5,12}$/],
  ['birthday', /^(?=.*\d{4})(?=.*\d\D+\d)/],
  ['address', /^(?=.*\d)(?=.*\p{L}{3}).* /u],
];

/**
 * For each term, the forms under which it may be stored: itself, and the tokens of the values that it is part of.
 * A secret's token is left out, or whoever may search could test guesses at a password.
 */
export function storedForms(
  terms: string[],
  privacy: Privacy,
  key: string,
  shapeOf: (id: string) => string,
): string[][] {
  const tokenOf = keyedTokens(key, shapeOf);
  // Personal data may have been masked under earlier settings.
  const masker = createMasker({ ...privacy, secrets: false, personal: true }, key, shapeOf);

  function guesses(value: string): string[] {
    const kinds = PERSONAL.flatMap(([kind, form]) => (privacy.personal && form.test(value) ? [kind] : []));
    if (privacy.fields.length > 0) kinds.push('id');
    const names = privacy.personal ? [value.replace(/\p{L}{2,}/gu, (word) => tokenOf('name', word))] : [];
    return [...kinds.map((kind) => tokenOf(kind, value)), ...names];
  }

  const forms = terms.map((term) => new Set([term, masker.text(term)]));
  const endsPart = (at: number) => at < 0 || at === terms.length - 1 || terms[at]?.endsWith(',');
  for (let first = 0; first < terms.length; first++) {
    for (let last = first; last < Math.min(terms.length, first + MAX_WORDS); last++) {
      const value = terms
        .slice(first, last + 1)
        .join(' ')
        .replace(/[,.]$/, '');
      const [before, token, ...after] = splitTokens(masker.text(value));
      const found = token && !before && !after.join('') ? [token] : [];
      if (first === last || (endsPart(first - 1) && endsPart(last))) found.push(...guesses(value));
      for (const own of forms.slice(first, last + 1)) for (const form of found) own.add(form);
    }
  }
  return forms.map((own) => [...own]);
}
