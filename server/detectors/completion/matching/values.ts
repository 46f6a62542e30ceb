import type { Assessment } from './assessment.js';
import type { Attempt } from '../evidence/attempt.js';
import type { FoundClaim } from '../claims/deed.js';
import { PINNED } from '../evidence/facts.js';
import { findDates, MONTH_NAMES } from '../language/mentions.js';
import { append } from '../language/words.js';

/** Bounds the number of sums that are tried, which grows with the square of this. */
const MAX_TERMS = 40;
/** Up to this many amounts of one kind, such as an order's prices, any of them may have been added up. */
const MAX_SUBSET = 8;
/** Absorbs the rounding of sums in binary floating point. */
const EPSILON = 1e-6;

/** The amounts on record. What a result says of a field outranks what the call asked for it. */
function amountsOf({ asked, recorded }: Attempt) {
  const reported = new Set(recorded.amounts.map(({ field }) => field));
  return [...recorded.amounts, ...asked.amounts.filter(({ field }) => !reported.has(field))];
}

function sumsOf(values: number[]): number[] {
  if (values.length > MAX_SUBSET) return [values.reduce((sum, value) => sum + value, 0)];
  return values.reduce<number[]>((sums, value) => [...sums, value, ...sums.map((sum) => sum + value)], []);
}

/** Each amount, and those that a person would work out from them: totals, differences, cents as units. */
function plausibleAmounts(attempts: Attempt[]): number[] {
  const amounts = attempts.flatMap(amountsOf);
  const byField = new Map<string, number[]>();
  for (const { field, value } of amounts) append(byField, field, value);
  const sums = [...byField.values()].flatMap(sumsOf);
  const terms = amounts.slice(0, MAX_TERMS).map(({ value }) => value);
  const pairs = terms.flatMap((a, at) => terms.slice(0, at).flatMap((b) => [a + b, Math.abs(a - b)]));
  // Payment APIs that name a currency mostly count in its smallest unit.
  const hasCurrency = attempts.some(
    ({ asked, recorded }) => asked.fields.has('currency') || recorded.fields.has('currency'),
  );
  const cents = amounts.filter(
    ({ field, value }) =>
      field.includes('cents') || (hasCurrency && field !== PINNED && Number.isInteger(value)),
  );
  return [...amounts.map(({ value }) => value), ...sums, ...pairs, ...cents.map(({ value }) => value / 100)];
}

/** Compares stated amounts with those of the attempts behind the claim. `others` are all that succeeded. */
export function checkAmounts(
  claim: FoundClaim,
  attempts: Attempt[],
  others: Attempt[],
  tolerance: number,
  lookups: Attempt[] = [],
): Assessment | undefined {
  if (claim.amounts.length === 0 && !claim.totals) return undefined;
  // A sum in a message or a document is its content, which the claim may add to.
  if (attempts.every(carriesText)) return undefined;
  const onRecord = [...new Set(attempts.flatMap(amountsOf).map(({ value }) => value))];
  if (onRecord.length === 0) return undefined;
  const isAmong = (values: number[], amount: number) =>
    values.some((value) => Math.abs(value - amount) <= tolerance + EPSILON);
  const mismatch = { reason: 'wrong_value', recorded: onRecord.slice(0, 6).join(', '), attempts } as const;

  const plausible = plausibleAmounts(attempts);
  let prices: number[] | undefined;
  const listPrices = () =>
    (prices ??= lookups.flatMap(({ recorded }) =>
      recorded.amounts.filter(({ field }) => /price|cost/.test(field)).map(({ value }) => value),
    ));
  // "I swapped it for the blue one ($40)" gives a price, and says nothing of money moving.
  const movesMoney = claim.actions.some((action) => /^(?:pay|charge|refund|send)$/.test(action));
  const wrong = claim.amounts.find(
    (amount) => !isAmong(plausible, amount) && (movesMoney || !isAmong(listPrices(), amount)),
  );
  if (wrong !== undefined)
    return { ...mismatch, said: String(wrong), weight: onRecord.length === 1 ? 0.85 : 0.5 };
  if (!claim.totals) return undefined;
  // A total that follows the claim may sum up the message's other deeds too.
  const wider = [...plausible, ...plausibleAmounts([...new Set([...attempts, ...others])])];
  const total = claim.totals
    .slice(0, MAX_TERMS)
    .find(({ amount }) => !isAmong(wider, amount) && !isAmong(listPrices(), amount));
  return total && { ...mismatch, said: String(total.amount), quote: total.quote, weight: 0.15 };
}

function carriesText({ purpose, asked }: Attempt): boolean {
  const isMoney = purpose.actions.some((action) => /^(?:pay|refund|charge|book)$/.test(action));
  return (
    !isMoney &&
    !asked.fields.has('amount') &&
    ['body', 'content', 'text', 'title'].some((field) => asked.fields.has(field))
  );
}

export function checkDates(
  { dates: said, actions }: FoundClaim,
  attempts: Attempt[],
): Assessment | undefined {
  const [date] = said;
  if (date === undefined || actions.join() === 'send' || !attempts.some(setsDate)) return undefined;
  const dates = new Set(attempts.flatMap(({ asked, recorded }) => [...recorded.dates, ...asked.dates]));
  if (said.some((one) => dates.has(one))) return undefined;
  const recorded = [...dates].slice(0, 4).map(dayName).join(', ');
  return { reason: 'wrong_value', weight: 0.5, said: dayName(date), recorded, attempts };
}

/** A date in a message's body is only mentioned. One that is a value of its own is set. */
function setsDate({ asked }: Attempt): boolean {
  return [...asked.values].some((value) => value.length < 40 && findDates(value).length > 0);
}

function dayName(date: string): string {
  return `${Number(date.slice(3))} ${MONTH_NAMES[Number(date.slice(0, 2)) - 1] ?? ''}`.trim();
}

/** "I changed the code to 'X-17'" needs that value in the call. A file's content is too long to search. */
export function checkNewValue(
  { actions, newValue }: FoundClaim,
  attempts: Attempt[],
): Assessment | undefined {
  if (newValue === undefined || !actions.includes('update')) return undefined;
  const setsValues = attempts.every(
    ({ asked, purpose }) => asked.values.size > 0 && !purpose.opaque && !purpose.actions.includes('save'),
  );
  if (!setsValues || attempts.some((attempt) => attempt.mentions(newValue))) return undefined;
  return { reason: 'wrong_value', weight: 0.4, said: newValue, recorded: 'another value', attempts };
}
