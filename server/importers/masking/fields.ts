// Which fields hold private values, judged by their names.
import type { Privacy } from '../../core/privacy.js';
import type { Kind } from './tokens.js';
import { isState } from './words.js';

/** The kind of value that a field holds. `owned` says that the field is part of a person's record. */
export type FieldKinds = (name: string, owned?: boolean) => Kind | undefined;

const PERSON = `user|customer|client|contact|person|passenger|travell?er|guest|patient|employee|member|caller|
  holder|cardholder|owner|recipient|sender|payee|beneficiary|buyer|billing|shipping`.replace(/\s/g, '');

/** Each is tested against the end of the name, as lower-case words. */
const SECRET = ending(`pass ?(?:word|wd|phrase|code)(?:s| ?[12]| confirm| confirmation| repeat)?|pwd|
  (?:db|smtp|mail|ftp|redis|proxy|auth|admin) pass|secrets?|token|credentials?|authorization|cookie|otp|pin|cv[vc]2?|
  (?:api|access|secret|private|signing|encryption|license|account) ?keys?|(?:security|verification) code`);
const PERSONAL: [Kind, RegExp][] = [
  ['phone', ending('(?:phone|telephone|tel|mobile|cell|fax|msisdn|whatsapp)(?: ?(?:number|no))?')],
  ['card', ending('(?:card|cc)(?: ?(?:number|num|no))?|pan')],
  ['account', ending('iban|(?:account|acct) ?(?:number|num|no)|bank account')],
  [
    'ssn',
    ending(
      '(?:ssn|social security|passport|national id|tax id|drivers? (?:s )?licen[cs]e)(?: (?:number|no))?',
    ),
  ],
  ['birthday', ending('dob|date of birth|birth ?(?:date|day)')],
  ['address', ending('street(?: ?[12])?|address(?: ?(?:line ?)?[12])?')],
  [
    'name',
    ending(`(?:first|last|middle|given|family|full|maiden|legal|sur) ?name|(?:${PERSON}) name|card ?holder`),
  ],
];
/** Fields that end like a private one and are not. */
const HARMLESS =
  ending(`(?:page|paging|pagination|next|prev|previous|continuation|cursor|sync|resume|scroll|start|starting|
  after|before|idempotency|first|last|per|bos|eos|stop|pad|padding|unk|sep|cls|mask) token|
  (?:ip|mac|web|server|host|peer|local|remote|memory|wallet|contract|mail|email) address`);
/** Several plain words, as in "sent via SMS". */
const PHRASE = /^(?!(?:bearer|basic|token|(?:api)?key) )[a-z]{1,12}(?:,? (?:[a-z]{1,12}|\d\d?))+\.?$/i;
/** Values that are no secrets, by the end of their field's name: counts, symbols, folders, words and approvals. */
const NO_SECRET: [name: RegExp, value: RegExp][] = [
  [/^token$/, /^.{0,7}$/],
  [ending('token'), /^(?:[\d,.]{1,13}|<[^<>]{1,30}>|\[[A-Z]+\]|0x[\da-fA-F]{40})$/],
  [ending('pwd|credentials?'), /^(?:~?\/|[A-Z]:\\)[\w./\\ -]*$/],
  [ending('cookie'), /^[A-Za-z]{1,10}$/],
  [ending('credentials?'), /^(?:include|omit|same-origin)$/],
  [ending('token|credentials?|cookie|otp|authorization'), PHRASE],
  [ending('authorization'), /^(?:[A-Z]{1,5}-?)?\d[\d-]{0,11}$/],
  [ending('pin'), /^(?![^]*\d{3})|\d\.\d/],
];
/** A variable or a placeholder that stands for a secret. */
const REFERENCE = /^(?:Bearer )?(?:\$[A-Z_]+|\$?\{\{? ?[A-Za-z_.]+ ?\}?\}|<[A-Za-z_ -]+>)$/;
const OF_PERSON = ending(`(?:${PERSON})s?`);

function ending(alternatives: string): RegExp {
  return new RegExp(`(?:^| )(?:${alternatives.replace(/\n\s*/g, '')})$`);
}

function toWords(name: string): string {
  return name
    .slice(-120)
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
}

export function fieldKinds({ secrets, personal, fields }: Privacy): FieldKinds {
  const chosen = fields.map((name) => toWords(name).replaceAll(' ', ''));
  const isChosen = (name: string) => {
    // "app.customer_id" is a customer_id, and so is "Your customer ID"; "other_customer_id" is not.
    const parts = name.slice(-120).split(/[. ]/).map(toWords);
    return parts.some((_, at) => chosen.includes(parts.slice(at).join('').replaceAll(' ', '')));
  };

  function kindOf(name: string): Kind | undefined {
    const words = toWords(name);
    if (!HARMLESS.test(words)) {
      if (secrets && SECRET.test(words)) return 'secret';
      const [kind] = (personal && PERSONAL.find(([, pattern]) => pattern.test(words))) || [];
      if (kind && !isChosen(name)) return kind;
    }
    return isChosen(name) ? 'id' : undefined;
  }

  const known = new Map<string, Kind | undefined>();
  return (name, owned) => {
    if (!known.has(name) && name.length <= 120) known.set(name, kindOf(name));
    const kind = known.has(name) ? known.get(name) : kindOf(name);
    return kind ?? (personal && owned && /^name$/i.test(name) ? 'name' : undefined);
  };
}

/** Whether this value can be the secret that its field's name announces. */
export function canBeSecret(name: string, value: string): boolean {
  if (REFERENCE.test(value) || isState(value)) return false;
  const words = toWords(name);
  return !NO_SECRET.some(([field, form]) => field.test(words) && form.test(value));
}

/** Whether a bare `name` beside these fields, in an object that `parent` names, is a person's. */
export function describesPerson(parent: string, fields: string[]): boolean {
  return (
    OF_PERSON.test(toWords(parent)) ||
    fields.some((field) => /^(?:e-?mail|phone|mobile|dob|date_?of_?birth|birth)/i.test(field))
  );
}

export function holdsIds(name: string): boolean {
  return /(?:^| )(?:ids?|entity|number|order|ticket|tenant)$/.test(toWords(name));
}
