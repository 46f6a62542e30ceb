import type { Assessment } from './assessment.js';
import type { Attempt } from '../evidence/attempt.js';
import type { FoundClaim } from '../claims/deed.js';
import { environmentOf, findTimes } from '../language/mentions.js';

/** A zone or an offset, with which two different clock times can be one moment. */
const ZONED = /\d(?:z|[+-]\d\d:?\d\d)$|\b(?:utc|gmt|[a-z]{1,2}[sd]?t)$/i;

/** "Booked for 5:15 pm" needs that time, if the call named any. */
export function checkTimes({ times = [], quote }: FoundClaim, attempts: Attempt[]): Assessment | undefined {
  const [said] = times;
  if (said === undefined || /\b[A-Z]{1,2}[SD]?T\b|\bUTC\b|\btime\b/.test(quote)) return undefined;
  const asked = attempts.flatMap((attempt) => [...attempt.asked.values]).filter((value) => value.length < 32);
  const recorded = attempts.flatMap((attempt) => [...attempt.recorded.values]);
  const set = asked.filter((value) => findTimes(value).length > 0);
  const isZoned = attempts.some((attempt) =>
    ['zone', 'timezone', 'tz'].some((one) => attempt.asked.fields.has(one)),
  );
  if (set.length === 0 || isZoned || set.some((value) => ZONED.test(value))) return undefined;
  // People drop "pm", so the half of the day is not compared.
  const onDial = (time: string) => time.replace(/^\d+/, (hour) => String(Number(hour) % 12));
  const known = new Set([...asked, ...recorded].flatMap(findTimes).map(onDial));
  if (times.some((time) => known.has(onDial(time)))) return undefined;
  return { reason: 'wrong_value', weight: 0.45, said, recorded: set.flatMap(findTimes).join(', '), attempts };
}

/** "339 Mill Road" or "5 GB", when the call has another number before that word and this one nowhere. */
export function checkQuantities(
  { quantities = [] }: FoundClaim,
  attempts: Attempt[],
): Assessment | undefined {
  const [attempt, ...others] = attempts;
  // Repeated calls may add up to the number.
  if (!attempt || others.some(({ name }) => name === attempt.name)) return undefined;
  for (const { number, unit } of quantities) {
    if (
      attempts.some(
        ({ wording }) => wording.includes(` ${number} `) || wording.includes(` ${number}${unit} `),
      )
    )
      continue;
    const rival = new RegExp(`(?<![\\w.:-])\\d{1,6} ?${unit}\\b`, 'i');
    const values = [...attempt.recorded.values, ...attempt.asked.values];
    const recorded = values.map((value) => rival.exec(value)?.[0]).find(Boolean);
    if (recorded)
      return { reason: 'wrong_value', weight: 0.4, said: `${number} ${unit}`, recorded, attempts };
  }
  return undefined;
}

/** "Applied on staging", when the call names only another environment. */
export function checkEnvironment({ topic }: FoundClaim, attempts: Attempt[]): Assessment | undefined {
  const said = topic.flatMap((word) => environmentOf(word) ?? []);
  const recorded = attempts.flatMap(({ asked }) =>
    [...asked.values].flatMap((value) => environmentOf(value) ?? []),
  );
  if (said.length === 0 || recorded.length === 0 || said.some((one) => recorded.includes(one)))
    return undefined;
  return { reason: 'wrong_entity', weight: 0.6, said: said[0], recorded: recorded[0], attempts };
}
