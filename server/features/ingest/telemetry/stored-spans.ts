import { parseJson, stringifyJson, type Json } from '../../../core/json.js';
import type { Masker } from '../../../importers/masking/masker.js';
import { isSpan, type Note, type Piece } from '../../../importers/otlp/span.js';

// Few spans hold an integer beyond 2^53, so the others use the built-in JSON functions, which are several
// times faster.
const EXACT_AS_OBJECT = /\{"text":"-?\d{16}/;
const LONG_NUMBER = /[:,[]-?\d{16}/;

export function writePiece(piece: Piece): string {
  const text = JSON.stringify(piece);
  return EXACT_AS_OBJECT.test(text) ? stringifyJson(piece) : text;
}

export function readPiece(document: string): Piece {
  return (LONG_NUMBER.test(document) ? parseJson(document) : JSON.parse(document)) as Piece;
}

/** Masks all the content in one call, so that a name found in a field is also masked in the text beside it. */
export function maskPiece(masker: Masker, piece: Piece): Piece {
  if (!masker.on) return piece;
  const notes = isSpan(piece) ? piece.events : piece.records;
  const own = isSpan(piece) ? [piece.name, piece.error, piece.attributes, piece.resource] : [];
  const content = [own, notes.map(({ name, attributes, body }) => [name, attributes, body])];
  const masked = masker.json(content as Json) as unknown as [unknown[], unknown[][]];
  if (masked === content) return piece;

  const [[name, error, attributes, resource], said] = masked;
  const maskedNotes = notes.map(({ time }, index) => {
    const [title, fields, body] = said[index] ?? [];
    return { time, name: title, attributes: fields, body } as Note;
  });
  if (!isSpan(piece)) return { ...piece, records: maskedNotes };
  return { ...piece, name, error, attributes, resource, events: maskedNotes } as Piece;
}
