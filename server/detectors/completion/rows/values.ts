// Sets each value that the agent said beside what the attempts recorded in its place.
import type { Action, Recorded, Value } from '../../../core/claim-row.js';
import { isJsonObject, type Json } from '../../../core/json.js';
import type { Attempt } from '../evidence/attempt.js';
import { holdsId, readFacts, type Facts } from '../evidence/facts.js';
import { sameShape } from '../language/mentions.js';
import type { ActionReader, Sighting } from './actions.js';
import { fieldName, isPlain, joinFields, valuesLine, without } from './records.js';
import { dayName, type Said } from './said.js';
import { akin, append, singular, splitWords } from '../language/words.js';

const MAX_FIELDS = 60;
const MAX_RECORDED = 2;
const MAX_LISTED = 4;
const REQUEST = 'in the request';

/** One top-level field of a request or a result. */
export interface Field {
  name: string;
  value: Json;
  facts: Facts;
  /** Its amounts that were not there when the record was last seen. */
  newAmounts: Facts['amounts'];
}

/** What is on record of one attempt. */
export interface Holdings {
  /** The words of its name. */
  words: string[];
  /** Until it is, the request shows only what was wished for. */
  answered: boolean;
  asked: Field[];
  recorded: Field[];
}

export interface Evidence {
  /** Of the attempts that did not fail, the latest first. */
  own: Holdings[];
  /** The other calls before the claim that were answered, the latest first. */
  others: Attempt[];
  /** Everything that the claim says, in lower case. One such value is no stand-in for another. */
  alsoSaid: ReadonlySet<string>;
}

function fieldsOf(data: Json, before?: Json): Field[] {
  const entries = isJsonObject(data) ? Object.entries(data).slice(0, MAX_FIELDS) : [['', data] as const];
  return entries.map(([key, value]) => {
    const facts = readFacts({ [key]: value });
    const old = isJsonObject(before) && Object.hasOwn(before, key) ? before[key] : undefined;
    const oldAmounts = readFacts({ [key]: old ?? null }).amounts;
    const newAmounts = without(facts.amounts, oldAmounts, (amount) => `${amount.field} ${amount.value}`);
    return { name: fieldName(key), value, facts, newAmounts };
  });
}

export function readHoldings(sighting: Sighting, reader: ActionReader): Holdings {
  return {
    words: sighting.attempt.purpose.words,
    asked: fieldsOf(reader.request(sighting.attempt)),
    answered: sighting.outcome?.status === 'ok',
    recorded: reader.results(sighting).flatMap(({ data, before }) => fieldsOf(data, before)),
  };
}

const isNear = (a: number, b: number) => Math.abs(a - b) < 0.005;
const hasNumber = ({ words }: Facts, key: string) => /^\d+$/.test(key) && words.has(key);

function holds(facts: Facts, { kind, key }: Said): boolean {
  if (kind === 'date') return facts.dates.has(key);
  if (kind === 'count') return hasNumber(facts, key);
  if (kind === 'name' && facts.recipients.length === 0) return false;
  if (kind === 'amount') return facts.amounts.some(({ value }) => isNear(value, Number(key)));
  const words = splitWords(key);
  if (kind === 'id') return holdsId(facts, key) || words.every((word) => facts.words.has(word));
  const [first = ''] = words;
  return facts.words.has(first) || facts.recipients.some((one) => one.toLowerCase().includes(first));
}

function listOf(values: string[]): string {
  const distinct = [...new Set(values)];
  return distinct.slice(0, MAX_LISTED).join(', ') + (distinct.length > MAX_LISTED ? ', …' : '');
}

/** Tells a flight's AB123 from a booking's X7K2Q, which are of one length. */
const patternOf = (id: string) => id.replace(/\p{L}/gu, 'a').replace(/\d/g, '0');

const plain = (amount: number) => String(Number(amount.toFixed(6))).replace(/\.\d$/, '$&0');

/** The amounts of each field, with their sum where there are several. Single amounts come first. */
function amountsIn(fields: Field[], pick: (field: Field) => Facts['amounts']): Recorded[] {
  const groups = fields.flatMap((field) => {
    const byName = new Map<string, number[]>();
    for (const { field: inner, value } of pick(field)) {
      append(byName, inner === 'amount' && field.name ? field.name : joinFields(field.name, inner), value);
    }
    return [...byName];
  });
  return groups
    .sort(([, a], [, b]) => Number(a.length > 1) - Number(b.length > 1))
    .map(([where, values]) => {
      const sum = plain(values.reduce((total, value) => total + value, 0));
      if (values.length === 1) return { value: sum, where };
      return values.length > MAX_LISTED
        ? { value: sum, where: `sum of ${values.length} in ${where}` }
        : { value: `${values.map(plain).join(' + ')} = ${sum}`, where };
    });
}

/** What the fields hold that is of the same kind as the value said. */
function counterparts(fields: Field[], said: Said): Recorded[] {
  if (said.kind === 'amount') {
    const added = amountsIn(fields, ({ newAmounts }) => newAmounts);
    return added.length ? added : amountsIn(fields, ({ facts }) => facts.amounts);
  }
  const valuesOf = ({ name, value, facts }: Field): string[] => {
    const isBirth = facts.fields.has('dob') || facts.fields.has('birth');
    if (said.kind === 'date')
      return /^(?:created|updated)/.test(name) || isBirth ? [] : [...facts.dates].map(dayName);
    if (said.kind === 'id') return [...facts.ids.values()].filter((id) => sameShape(id, said.key));
    // Nobody can tell whether an account number is the person named.
    if (said.kind !== 'count') return facts.recipients.filter((one) => !/^[^@]*\d{3}[^@]*$/.test(one));
    const isNamed = name.split(' ').some((word) => akin(singular(word), said.name));
    if (isNamed && Array.isArray(value)) return [String(value.length)];
    const isCount = isNamed || /\b(?:count|rows|passed|affected)\b/.test(name);
    return isCount && isPlain(value) && /^\d+$/.test(valuesLine(value)) ? [valuesLine(value)] : [];
  };
  const byName = new Map<string, string[]>();
  const found = fields.flatMap((field) => valuesOf(field).map((value) => ({ value, where: field.name })));
  const alike = found.filter(({ value }) => said.kind === 'id' && patternOf(value) === patternOf(said.key));
  for (const { value, where } of alike.length ? alike : found) append(byName, where, value);
  return [...byName].map(([where, values]) => ({ value: listOf(values), where }));
}

/** Undefined for a value that the record has no place for, such as a name in passing. */
export function compare(said: Said, { own, others, alsoSaid }: Evidence): Value | undefined {
  const { kind, key, text } = said;
  const name = kind === 'count' ? 'How many' : said.name;
  const beside = (recorded: Recorded[]): Value => ({ name, said: text, recorded, same: false });
  const same = { ...beside([]), same: true };
  // An amount that a sentence announces is worth seeing with its field: it may be another payment's.
  const foundIn = (where: string) =>
    kind === 'amount' && !said.listed ? beside([{ value: plain(Number(key)), where }]) : same;
  const recorded = own.flatMap((holdings) => holdings.recorded);
  const asked = own.flatMap((holdings) => holdings.asked);
  const inResult = recorded.find(({ facts }) => holds(facts, said));
  if (inResult) {
    // An amount that the record held all along is shown after those that the action brought.
    const added =
      kind === 'amount' && !said.listed ? amountsIn(recorded, ({ newAmounts }) => newAmounts) : [];
    const isNew = recorded.some(({ newAmounts }) =>
      newAmounts.some(({ value }) => isNear(value, Number(key))),
    );
    if (isNew || added.length === 0) return foundIn(inResult.name);
    return beside([
      ...added.slice(0, 1),
      { value: plain(Number(key)), where: `${inResult.name}, as before` },
    ]);
  }

  // What a result says outranks what the call asked for.
  const fromResults = counterparts(recorded, said);
  const inRequest = asked.find(({ facts }) => holds(facts, said));
  const isEchoed = kind === 'amount' || fromResults.some(({ where }) => where === inRequest?.name);
  if (inRequest && !(fromResults.length > 0 && isEchoed)) {
    const isAnswered = own.some((holdings) => holdings.answered && holdings.asked.includes(inRequest));
    return isAnswered ? foundIn(REQUEST) : undefined;
  }
  const fromRequests = counterparts(asked, said).map(({ value, where }) => ({
    value,
    where: `${where} ${REQUEST}`.trim(),
  }));
  const ofItsKind = fromResults.length ? fromResults : fromRequests;
  const isTaken = ({ value }: Recorded) =>
    (kind === 'id' || kind === 'recipient') &&
    value.split(', ').every((one) => alsoSaid.has(one.toLowerCase()));
  const rivals = ofItsKind.filter((one) => !isTaken(one)).slice(0, MAX_RECORDED);

  if (kind === 'count' && (rivals.some(({ value }) => value === key) || String(own.length) === key))
    return same;
  if (kind === 'name' || own.some(({ words }) => words.includes(key.toLowerCase()))) return undefined;
  if (kind === 'count' || kind === 'recipient') return ofItsKind.length ? beside(rivals) : undefined;
  if (own.length === 0 || inRequest) return beside(rivals);

  const source = others.find((other) => holds(other.recorded, said) || holds(other.asked, said));
  if (!source) return beside(rivals);
  // On record elsewhere and without a rival here, it is background, such as the file that gave the order.
  if (said.distant || (ofItsKind.length === 0 && kind !== 'amount')) return undefined;
  if (kind !== 'amount') return beside(rivals);
  const where = source.purpose.lookup ? 'in an earlier lookup' : 'in another action';
  return beside([...rivals.slice(0, 1), { value: plain(Number(key)), where }]);
}

/** Joins values that stand beside the same record, and drops those that an attempt's own line shows. */
export function condense(values: Value[], attempts: Action[]): Value[] {
  const targets = new Set(attempts.flatMap(({ target }) => target));
  const joined = new Map<string, Value>();
  for (const value of values) {
    if (value.recorded.length === 0 && targets.has(value.said)) continue;
    if (
      value.same &&
      values.some(({ said }) => said !== value.said && said.length > 12 && said.includes(value.said))
    )
      continue;
    const key = JSON.stringify([value.name, value.recorded.length ? value.recorded : value.said]);
    const twin = joined.get(key);
    joined.set(key, twin ? { ...twin, said: `${twin.said}, ${value.said}` } : value);
  }
  return [...joined.values()];
}
