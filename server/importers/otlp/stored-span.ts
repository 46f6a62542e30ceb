import { parseJson, stringifyJson, type Json } from '../../core/json.js';
import type { Masker } from '../masking/masker.js';
import { isSpan, type Note, type SpanOrLogs } from './span.js';

// Few spans hold an integer beyond 2^53, so the others use the built-in JSON functions, which are several
// times faster.
const EXACT_AS_OBJECT = /\{"text":"-?\d{16}/;
const LONG_NUMBER = /[:,[]-?\d{16}/;

export function writeStoredSpan(spanOrLogs: SpanOrLogs): string {
  const text = JSON.stringify(spanOrLogs);
  return EXACT_AS_OBJECT.test(text) ? stringifyJson(spanOrLogs) : text;
}

export function readStoredSpan(document: string): SpanOrLogs {
  return (LONG_NUMBER.test(document) ? parseJson(document) : JSON.parse(document)) as SpanOrLogs;
}

/** Masks all the content in one call, so that a name found in a field is also masked in the text beside it. */
export function maskSpanOrLogs(masker: Masker, spanOrLogs: SpanOrLogs): SpanOrLogs {
  if (!masker.on) return spanOrLogs;
  const notes = isSpan(spanOrLogs) ? spanOrLogs.events : spanOrLogs.records;
  const own = isSpan(spanOrLogs)
    ? [spanOrLogs.name, spanOrLogs.error, spanOrLogs.attributes, spanOrLogs.resource]
    : [];
  const content = [own, notes.map(({ name, attributes, body }) => [name, attributes, body])];
  const masked = masker.json(content as Json) as unknown as [unknown[], unknown[][]];
  if (masked === content) return spanOrLogs;

  const [[name, error, attributes, resource], said] = masked;
  const maskedNotes = notes.map(({ time }, index) => {
    const [title, fields, body] = said[index] ?? [];
    return { time, name: title, attributes: fields, body } as Note;
  });
  if (!isSpan(spanOrLogs)) return { ...spanOrLogs, records: maskedNotes };
  return { ...spanOrLogs, name, error, attributes, resource, events: maskedNotes } as SpanOrLogs;
}
