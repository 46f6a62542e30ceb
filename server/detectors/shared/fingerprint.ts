import { sha256 } from '../../core/hash.js';
import { ExactNumber, isJsonObject, stringifyJson, type Json } from '../../core/json.js';
import { unwrapped } from './payloads.js';

/** RFC 8785 writes every number as the nearest double, so that `1.0` and `1` have one form. */
function withDoubles(value: Json): Json {
  if (value instanceof ExactNumber) return Number(value.text);
  if (Array.isArray(value)) return value.map(withDoubles);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withDoubles(item)]));
}

/** The JSON Canonicalization Scheme (RFC 8785): keys in UTF-16 order, and values as ECMAScript writes them. */
export function canonicalJson(value: Json): string {
  return stringifyJson(withDoubles(value), { sortKeys: true });
}

/** What a handle's `fingerprint` has to be. Absent arguments or content count as null. */
export function fingerprintOf(request: Json = null, response: Json = null): string {
  return `sha256:${sha256(canonicalJson({ request, response }))}`;
}

/** The fingerprints that prove a call. Recorders turn JSON into text, so the parsed forms count too. */
export function fingerprintsOf(request: Json | undefined, response: Json | undefined): string[] {
  const responses = [...new Set([response, unwrapped(response)])];
  return [...new Set([request, unwrapped(request)])].flatMap((asked) =>
    responses.map((answered) => fingerprintOf(asked, answered)),
  );
}

export function verifies(
  fingerprint: string,
  request: Json | undefined,
  response: Json | undefined,
): boolean {
  return fingerprintsOf(request, response).includes(fingerprint.toLowerCase());
}
