import { isJsonObject, unwrapJson, type Json } from '../../../core/json.js';
import { fieldName } from '../../shared/payloads.js';
import { memoize } from '../../shared/memoize.js';
import { findAmounts, findDates, findIds, idKey, parseAmount } from '../language/mentions.js';
import { singular, splitWords, wordsPattern } from '../language/words.js';

/** What a payload holds, in the terms that claims are compared on. */
export interface Facts {
  /** Ids by their key, as written. Those inside long text are left out: a message only mentions them. */
  ids: Map<string, string>;
  /** Set when a rule's paths gave the ids, so that nothing else counts as one: the ids that were guessed. */
  guessedIds?: Map<string, string>;
  /** Every word of the values. */
  words: Set<string>;
  /** Words of the field names that have a value. */
  fields: Set<string>;
  /** Who or what it is addressed to. */
  recipients: string[];
  /** Short values, in lower case. */
  values: Set<string>;
  states: string[];
  amounts: { field: string; value: number }[];
  dates: Set<string>;
  tenants: string[];
  hasList: boolean;
}

/** The field of an amount that a rule's path gave. */
export const PINNED = 'pinned amount';

const SHORT_VALUE = 120;
/** Limits on what is read of one payload. */
const MAX_TEXT = 16_000;
const MAX_VALUES = 2000;

const RECIPIENT_FIELD = wordsPattern(`
  to cc recipients? users? username channels? email participants? attendees? assignee members? payee contact`);
// A "total" that goes on to name something else, as `total_seats` does, is a count.
const MONEY_FIELD = wordsPattern(`
  amounts? price total$ total_due subtotal cost fee refund refunded charge charged paid difference cents usd eur`);
const COUNT_FIELD = wordsPattern('id count number quantity items');
const STATE_FIELD = wordsPattern('status state type');
const TENANT_FIELD = /^tenant(?: id)?$/;

/** What a field's name says of its values. */
const readField = memoize((field) => ({
  words: field.split(' ').map(singular),
  isMoney: MONEY_FIELD.test(field) && !COUNT_FIELD.test(field),
  // A result in plain text has no field names, and is all report.
  isReport: field === '' || /^(?:command|cmd|patch|input|sql|query|path|file path|text)$/.test(field),
  isId: /\b(?:id|entity|number|order|ticket)$/.test(field),
  isRecipient: RECIPIENT_FIELD.test(field),
  isState: STATE_FIELD.test(field),
  isTenant: TENANT_FIELD.test(field),
}));

export function readFacts(payload: Json | undefined): Facts {
  const facts: Facts = {
    ids: new Map(),
    words: new Set(),
    fields: new Set(),
    recipients: [],
    values: new Set(),
    states: [],
    amounts: [],
    dates: new Set(),
    tenants: [],
    hasList: false,
  };
  let budget = MAX_VALUES;
  const visit = (raw: Json | undefined, field: string): void => {
    const value = typeof raw === 'string' ? unwrapJson(raw) : raw;
    if (value === undefined || value === null || value === false || budget-- <= 0) return;
    if (Array.isArray(value)) {
      facts.hasList ||= value.length > 1;
      for (const item of value) visit(item, field);
    } else if (isJsonObject(value)) {
      for (const [key, item] of Object.entries(value)) visit(item, fieldName(key));
    } else {
      addValue(facts, field, String(value).slice(0, MAX_TEXT));
    }
  };
  visit(payload, '');
  return facts;
}

function addValue(facts: Facts, field: string, text: string): void {
  const kind = readField(field);
  for (const word of kind.words) facts.fields.add(word);
  for (const word of splitWords(text)) facts.words.add(word);
  for (const date of findDates(text)) facts.dates.add(date);

  const isNumber = /^-?\d[\d,.]{0,20}$/.test(text);
  const isMoney = isNumber && kind.isMoney;
  const amounts = isMoney ? [Math.abs(parseAmount(text))] : isNumber ? [] : findAmounts(text);
  const labelled = /\bamount\W{1,3}(\d{1,15}(?:\.\d+)?)/i.exec(text)?.[1];
  for (const value of labelled ? [...amounts, Number(labelled)] : amounts)
    facts.amounts.push({ field, value });
  if (isMoney) return;

  if (text.length <= SHORT_VALUE || kind.isReport)
    for (const id of findIds(text)) facts.ids.set(idKey(id), id);
  if (field === '') facts.states.push(...(text.match(/\b(?:status|state)\W{1,4}[\w ]{1,30}/gi) ?? []));
  if (text.length > SHORT_VALUE) return;
  facts.values.add(text.toLowerCase());
  if (kind.isId) facts.ids.set(idKey(text), text);
  if (kind.isRecipient) facts.recipients.push(text);
  if (kind.isState) facts.states.push(text);
  if (kind.isTenant) facts.tenants.push(text);
}

/** Puts the values that a rule's paths lead to in place of the guessed ones. */
export function pinFacts(facts: Facts, find: (value: 'entity' | 'tenant' | 'amount') => string[]): Facts {
  const [entities, tenants] = [find('entity'), find('tenant')];
  const amounts = find('amount')
    .map((text) => parseAmount(/\d[\d.,]*/.exec(text)?.[0] ?? 'none'))
    .filter(Number.isFinite);
  return {
    ...facts,
    ...(entities.length > 0 && {
      ids: new Map(entities.map((id) => [idKey(id), id])),
      guessedIds: facts.ids,
    }),
    ...(tenants.length > 0 && { tenants }),
    ...(amounts.length > 0 && { amounts: amounts.map((value) => ({ field: PINNED, value })) }),
  };
}

/** The keys of every id in the payload, by which a job can be followed. */
export function handlesOf({ ids, guessedIds }: Facts): string[] {
  return [...(guessedIds ?? ids).keys()];
}

/** Whether the payload has this id: as it is, as the end of a path, or without its prefix (42 for order_42). */
export function holdsId(facts: Facts, id: string): boolean {
  const key = idKey(id);
  if (facts.ids.has(key)) return true;
  if (!facts.guessedIds && (facts.values.has(key) || facts.words.has(key))) return true;
  const bare = /^[a-z]+[-_](\d+)$/.exec(key)?.[1];
  if (bare !== undefined && facts.ids.has(bare)) return true;
  for (const held of facts.ids.keys()) {
    if (held.endsWith(`/${key}`) || key.endsWith(`/${held}`) || held.startsWith(`${key}/`)) return true;
    if (/^\d+$/.test(key) && held.endsWith(key) && /^[a-z]+$/.test(held.slice(0, -key.length))) return true;
    // Commit hashes are quoted by their start.
    if (/^(?=\d*[a-f])[\da-f]{7,}$/.test(key) && held.startsWith(key)) return true;
  }
  return false;
}
