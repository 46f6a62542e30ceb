import { InputError } from './errors.js';

/** A JSON number that a double would round, such as a 64-bit order id, kept as it was written. */
export class ExactNumber {
  constructor(readonly text: string) {}

  toString(): string {
    return this.text;
  }
}

export type Json = null | boolean | number | string | ExactNumber | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

export const MAX_DEPTH = 200;

export function isJsonObject(value: unknown): value is JsonObject {
  return (
    typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof ExactNumber)
  );
}

// Doubles hold every decimal of up to 15 digits, so only longer numbers and huge exponents need checking.
const MAY_ROUND = /\d[\d.]{15}|\d[eE][+-]?\d{3}/;
/** Like `MAY_ROUND`, but only where JSON allows a number, so that a hex id in a string seldom matches. */
const MAY_HOLD_ROUNDED = /(?:^|[:,[])\s*-?(?:\d[\d.]{15}|[\d.]{1,15}[eE][+-]?\d{3})/;

/** `JSON.parse` that keeps every digit and refuses nesting that would overflow the stack later. */
export function parseJson(text: string): Json {
  const value = JSON.parse(text) as Json;
  checkDepth(value, 0);
  return MAY_ROUND.test(text) && MAY_HOLD_ROUNDED.test(text) ? parseExactly(text) : value;
}

/** A value takes up to 30 times its text in memory, so a limit on bytes does not protect the heap. */
const MAX_VALUES = 1_000_000;

/** Returns the JSON text, or refuses it before it is parsed. */
export function withinValueLimit(text: string): string {
  if (text.length <= MAX_VALUES) return text;
  for (let [at, values, inString] = [0, 0, false]; at < text.length; at++) {
    const char = text[at];
    if (char === '\\') at++;
    else if (char === '"') inString = !inString;
    else if (!inString && (char === ',' || char === '[' || char === '{') && ++values > MAX_VALUES)
      throw new InputError('the JSON holds over a million values');
  }
  return text;
}

/** The JSON object or array that `text` holds, else the text itself. Tools often send JSON as a string. */
export function unwrapJson(text: string): Json {
  if (!/^\s*[[{]/.test(text)) return text;
  try {
    return parseJson(withinValueLimit(text));
  } catch {
    return text;
  }
}

function checkDepth(value: Json, depth: number): void {
  if (typeof value !== 'object' || value === null) return;
  if (depth >= MAX_DEPTH) throw new InputError(`nested more than ${MAX_DEPTH} levels deep`);
  if (Array.isArray(value)) for (const item of value) checkDepth(item, depth + 1);
  else for (const key in value) checkDepth((value as JsonObject)[key] as Json, depth + 1);
}

/** Parses valid JSON again, with each number that would round swapped for a marked string and back. */
function parseExactly(text: string): Json {
  let mark = 'exact:';
  const plain = JSON.stringify(JSON.parse(text));
  for (let n = 0; plain.includes(mark); n++) mark = `exact${n}:`;

  let inString = false;
  const marked = text.replace(/\\.|"|-?\d[\d.]*(?:[eE][+-]?\d+)?/g, (token) => {
    if (token === '"') inString = !inString;
    else if (!inString && rounds(token)) return `"${mark}${token}"`;
    return token;
  });
  return JSON.parse(marked, (_key, value: unknown) =>
    typeof value === 'string' && value.startsWith(mark) ? new ExactNumber(value.slice(mark.length)) : value,
  ) as Json;
}

function rounds(literal: string): boolean {
  return MAY_ROUND.test(literal) && String(Number(literal)) !== literal;
}

/** `JSON.stringify` that writes exact numbers as numbers. Sorted keys give equal values equal text. */
export function stringifyJson(value: unknown, { sortKeys = false, indent = false } = {}): string {
  if (!sortKeys && !holdsExact(value)) return JSON.stringify(value ?? null, null, indent ? 2 : undefined);
  const colon = indent ? ': ' : ':';
  const write = (node: unknown, margin: string): string => {
    if (typeof node === 'string') return quote(node);
    if (node instanceof ExactNumber) return node.text;
    if (typeof node !== 'object' || node === null || node instanceof Date)
      return JSON.stringify(node ?? null);
    const inner = indent ? `${margin}  ` : '';
    let text = '';
    if (Array.isArray(node)) {
      for (const item of node) text += (text && ',') + inner + write(item, inner);
      return text ? `[${text}${margin}]` : '[]';
    }
    const keys = Object.keys(node);
    for (const key of sortKeys ? keys.sort() : keys) {
      const item = (node as JsonObject)[key];
      if (item !== undefined) text += (text && ',') + inner + quote(key) + colon + write(item, inner);
    }
    return text ? `{${text}${margin}}` : '{}';
  };
  return write(value, indent ? '\n' : '');
}

// oxlint-disable-next-line no-control-regex
const NEEDS_ESCAPE = /["\\\0-\x1f\ud800-\udfff]/;

function quote(text: string): string {
  return NEEDS_ESCAPE.test(text) ? JSON.stringify(text) : `"${text}"`;
}

function holdsExact(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (value instanceof ExactNumber) return true;
  if (Array.isArray(value)) return value.some(holdsExact);
  for (const key in value) if (holdsExact((value as JsonObject)[key])) return true;
  return false;
}

/** A value as people read it: text stays as it is, anything else becomes JSON. */
export function jsonToText(value: Json | undefined): string {
  if (value === undefined) return '';
  return typeof value === 'string' ? value : stringifyJson(value);
}
