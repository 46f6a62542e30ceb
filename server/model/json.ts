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

// Doubles hold every decimal of up to 15 digits, so only longer runs and huge exponents need a look.
const MAY_ROUND = /\d[\d.]{15}|\d[eE][+-]?\d{3}/;

/** `JSON.parse` that keeps every digit and refuses nesting that would overflow the stack later. */
export function parseJson(text: string): Json {
  const value = JSON.parse(text) as Json;
  checkDepth(value, 0);
  return MAY_ROUND.test(text) ? parseExactly(text) : value;
}

/** The JSON object or array that `text` holds, else the text itself. Tools often send JSON as a string. */
export function unwrapJson(text: string): Json {
  if (!/^\s*[[{]/.test(text)) return text;
  try {
    return parseJson(text);
  } catch {
    return text;
  }
}

function checkDepth(value: Json, depth: number): void {
  if (typeof value !== 'object' || value === null) return;
  if (depth >= MAX_DEPTH) throw new InputError(`nested more than ${MAX_DEPTH} levels deep`);
  for (const child of Object.values(value)) checkDepth(child as Json, depth + 1);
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
export function stringifyJson(
  value: unknown,
  options: { sortKeys?: boolean; indent?: boolean } = {},
): string {
  const write = (node: unknown, margin: string): string => {
    if (node instanceof ExactNumber) return node.text;
    if (typeof node !== 'object' || node === null || node instanceof Date)
      return JSON.stringify(node ?? null);
    const inner = options.indent ? `${margin}  ` : '';
    const wrap = (open: string, parts: string[], close: string) =>
      parts.length === 0 ? open + close : open + inner + parts.join(`,${inner}`) + margin + close;
    if (Array.isArray(node))
      return wrap(
        '[',
        node.map((item) => write(item, inner)),
        ']',
      );
    const entries = Object.entries(node).filter(([, item]) => item !== undefined);
    if (options.sortKeys) entries.sort(([a], [b]) => (a < b ? -1 : 1));
    const colon = options.indent ? ': ' : ':';
    return wrap(
      '{',
      entries.map(([key, item]) => JSON.stringify(key) + colon + write(item, inner)),
      '}',
    );
  };
  return write(value, options.indent ? '\n' : '');
}

/** A value as people read it: text stays as it is, anything else becomes JSON. */
export function jsonToText(value: Json | undefined): string {
  if (value === undefined) return '';
  return typeof value === 'string' ? value : stringifyJson(value);
}
