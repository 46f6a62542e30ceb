const ISO_TIME =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?::(\d\d)(?:[.,](\d+))?)?\s?(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$/i;

/** The usual form, on a day that exists in every year. Every event has one, and `Date` reads it as it is. */
const PLAIN_TIME =
  /^[12]\d{3}-(?!02-(?:29|3)|(?:0[469]|11)-31)(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{3})?Z$/;

export const TIME_HINT = 'expected an ISO 8601 time, such as 2026-10-28T09:00:00Z';

export function isTime(text: string): boolean {
  return PLAIN_TIME.test(text) || parseTime(text) !== undefined;
}

/** Reads an ISO 8601 time. One without a zone is UTC, so that results do not depend on the machine. */
export function parseTime(text: string): Date | undefined {
  if (PLAIN_TIME.test(text)) return new Date(text);
  const match = ISO_TIME.exec(text.trim());
  if (!match) return undefined;
  const [, day = '', minute = '00:00', second = '00', fraction = '', zone = 'Z'] = match;
  const digits = zone.replace(':', '').padEnd(5, '0');
  const offset = /^[+-]/.test(zone) ? `${digits.slice(0, 3)}:${digits.slice(3)}` : 'Z';
  const time = new Date(`${day}T${minute}:${second}.${fraction.padEnd(3, '0').slice(0, 3)}${offset}`);
  if (Number.isNaN(time.getTime()) || time.getUTCFullYear() < 1 || time.getUTCFullYear() > 9999)
    return undefined;
  // Date turns 30 February into 2 March instead of refusing it.
  return new Date(day).toISOString().startsWith(day) ? time : undefined;
}

/** Whether an ISO 8601 time names only its day. */
export function isDateAlone(text: string): boolean {
  return /^\d{4}-\d\d-\d\d$/.test(text.trim());
}

/** In UTC, so that everyone reading a shared page or report sees the same time. */
export function describeTime(time: Date | string): string {
  return `${new Date(time).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;
