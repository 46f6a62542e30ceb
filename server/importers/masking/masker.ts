import type { Interaction } from '../../core/interaction.js';
import type { Json } from '../../core/json.js';
import { masksAnything, type Privacy } from '../../core/privacy.js';
import type { ReceiptEvent } from '../../core/receipt.js';
import { canBeSecret, fieldKinds, holdsIds } from './fields.js';
import { CARD, findersFor, mayHoldSecret, type Finder } from './finders.js';
import { Known } from './known.js';
import { labelledFinder } from './labelled.js';
import { withoutQuotes, withoutSnippets } from './messages.js';
import { betweenTokens, replaceStretches, splitTokens } from './replace.js';
import { keyedTokens, type Kind } from './tokens.js';
import { Walk, type Place } from './walk.js';
import { isStandIn } from './words.js';

/** Replaces private values with tokens. Masking twice changes nothing, and no method changes its input. */
export interface Masker {
  /** False if the project masks nothing; every method then returns its input. */
  on: boolean;
  /** Whether `within` found any value. Without one, it masks nothing more. */
  knows: boolean;
  text(text: string): string;
  /** Keys, values, and JSON inside strings. A field's name can make its value private. */
  json(value: Json): Json;
  /** All but the ids, names and times that hold the record together. */
  interaction(interaction: Interaction): Interaction;
  receipt(receipt: ReceiptEvent): ReceiptEvent;
  /** Why input was refused. */
  message(text: string): string;
  /** The token that an id has where a chosen field holds it. */
  idToken(id: string): string;
  /** An id as a conversation may have stored it: as it is, in a chosen field, or in one such as `payment_token`. */
  idForms(id: string): string[];
  /**
   * A masker for what belongs to a conversation. It also masks the values that are private in these revisions,
   * or that have tokens in these texts.
   */
  within(sources: (Interaction | string)[]): Masker;
}

const same = <T>(value: T) => value;

const UNMASKED: Masker = {
  on: false,
  knows: false,
  text: same,
  json: same,
  interaction: same,
  receipt: same,
  message: same,
  idToken: same,
  idForms: (id) => [id],
  within: () => UNMASKED,
};

/** What a value has to look like to be what its field's name says. */
const FITS: Partial<Record<Kind, RegExp>> = {
  phone: /^\D*(?:\d\D*){7,20}$/,
  card: new RegExp(`^\\s*${CARD}\\s*$`),
  account: /^\D*(?:\d\D*){5}/,
  ssn: /^\D*(?:\d\D*){5}/,
  birthday: /\d{4}|\d\D\d+\D\d/,
};

/** A token can bare a value beside it, so masking is repeated until nothing changes. */
const MAX_ROUNDS = 5;

/** `shapeOf` says which ids a detector takes for the same sort of thing. Their tokens keep that. */
export function createMasker(privacy: Privacy, key: string, shapeOf: (id: string) => string): Masker {
  if (!masksAnything(privacy)) return UNMASKED;
  const tokenOf = keyedTokens(key, shapeOf);
  const kindOf = fieldKinds(privacy);
  const finders = [...findersFor(privacy), labelledFinder(kindOf)];
  const onlySecrets = !masksAnything({ ...privacy, secrets: false });

  function maskValue(known: Known, kind: Kind, value: string): string {
    if (isStandIn(value) || FITS[kind]?.test(value) === false) return value;
    if (kind === 'name') return value.replace(/\p{L}{2,}/gu, (word) => known.add(kind, word));
    // The street and the flat have numbers; the town stays.
    const parts = kind === 'address' ? /[^,\s][^,\n]*[^,\s]/g : /\S(?:[^]*\S)?/g;
    return value.replace(parts, (part) =>
      kind !== 'address' || (/\d/.test(part) && /\p{L}{3}/u.test(part)) ? known.add(kind, part) : part,
    );
  }

  function find(known: Known, text: string, finder: Finder): string {
    return betweenTokens(text, (plain) =>
      replaceStretches(plain, finder(plain), (value, { kind }) => maskValue(known, kind, value)),
    );
  }

  function maskEvident(known: Known, text: string, { kind, form, field }: Place): string {
    // The digits of an amount or a time are no card, but a chosen pattern may well be a number.
    if (form === 'number' && !kind && text.length < 13 && !holdsIds(field)) return text;
    const isPlain = onlySecrets && !mayHoldSecret(text);
    const found = isPlain ? text : finders.reduce((sofar, finder) => find(known, sofar, finder), text);
    if (!kind || (kind === 'secret' && !canBeSecret(field, text))) return found;
    // A value that is masked whole by its form keeps that token, which it has in free text too.
    const rest = splitTokens(found).filter((piece, at) => at % 2 === 0 && !isStandIn(piece));
    if (rest.length === 0) return found;
    const isPiecewise = kind === 'name' || kind === 'address' || splitTokens(text).length > 1;
    return isPiecewise
      ? betweenTokens(found, (plain) => maskValue(known, kind, plain))
      : maskValue(known, kind, text);
  }

  function maskKnown(known: Known, text: string, { form, field }: Place): string {
    const isId = field !== '' && holdsIds(field);
    if (form === 'number' && !isId && text.length < 7) return text;
    return (isId && known.idToken(text)) || known.replaceIn(text, form === 'key');
  }

  /** Each call starts afresh, unless it is given what a conversation has shown. */
  function masker(context?: Known): Masker {
    function mask<T>(input: T, through: (walk: Walk, value: T) => T): T {
      const known = context ?? new Known(tokenOf);
      let [value, changed] = [input, true];
      const pass = (visit: (text: string, place: Place) => string) => {
        const walk = new Walk(kindOf, (text, place) => {
          const masked = visit(text, place);
          changed ||= masked !== text;
          return masked;
        });
        value = through(walk, value);
      };
      // Keys and system prompts come again and again.
      const unchanged = new Set<string>();
      for (let round = 0; changed && round < MAX_ROUNDS; round++) {
        changed = false;
        pass((text, place) => {
          if (!place.kind && unchanged.has(text)) return text;
          const masked = maskEvident(known, text, place);
          if (masked === text && place.form !== 'number') unchanged.add(text);
          known.addTokensIn(masked);
          return masked;
        });
        if (known.isEmpty) break;
        pass((text) => (known.addAddressees(text), text));
        pass((text, place) => maskKnown(known, text, place));
      }
      return value;
    }

    const text = (input: string) => mask(input, (walk, value) => walk.json(value) as string);
    return {
      on: true,
      knows: context?.isEmpty === false,
      text,
      json: (input) => mask(input, (walk, value) => walk.json(value)),
      interaction: (input) => mask(input, (walk, value) => walk.interaction(value)),
      receipt: (input) => mask(input, (walk, value) => walk.event(value)),
      message: (input) => text(onlySecrets ? withoutSnippets(input) : withoutQuotes(input)),
      idToken: (id) => (splitTokens(id).length > 1 ? id : tokenOf('id', id)),
      idForms: (id) => (splitTokens(id).length > 1 ? [id] : [id, tokenOf('id', id), tokenOf('secret', id)]),
      within(sources) {
        const known = new Known(tokenOf);
        const walk = new Walk(
          kindOf,
          (one, place) => (known.addTokensIn(maskEvident(known, one, place)), one),
        );
        for (const source of sources) {
          if (typeof source === 'string') known.addTokensIn(source);
          else walk.interaction(source);
        }
        return masker(known);
      },
    };
  }
  return masker();
}
