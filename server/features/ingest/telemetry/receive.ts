import { sha256 } from '../../../core/hash.js';
import type { Encoding, Signal } from '../../../core/telemetry.js';
import { readBody, tracesOf, type Received } from '../../../importers/otlp/request.js';
import { isSpan, type Piece } from '../../../importers/otlp/span.js';
import type { ImportSummary } from '../../../importers/upload.js';
import { atomically, type Scope } from '../../../platform/database/scope.js';
import { erasedAmong, maskerOf, type Masker } from '../../privacy/index.js';
import { recordArrival } from '../imports.js';
import { insertSpans } from '../queries/spans.js';
import { upsertTraces } from '../queries/traces.js';
import { maskPiece, writePiece } from './stored-spans.js';

/** Counts of spans or log records: new ones, known or irrelevant ones, and the cause of each rejection. */
export interface Taken {
  created: number;
  unchanged: number;
  rejected: string[];
}

/** Stores one request to `/v1/traces` or `/v1/logs`. It returns after the commit; the rebuild comes later. */
export async function receive(
  scope: Scope,
  body: Uint8Array,
  encoding: Encoding,
  signal: Signal,
): Promise<Taken> {
  const received = readBody(body, encoding, signal);
  if (!received.pieces.length && !received.rejected.length && !received.ignored) {
    return { created: 0, unchanged: 0, rejected: [] };
  }
  const store = prepare(received, await maskerOf(scope));
  const source = `OTLP ${signal}`;
  return atomically(scope, async (inner) => {
    const taken = await store(inner);
    const rejected = taken.rejected.map((message) => ({ file: source, line: 0, message }));
    await recordArrival(inner, 'spans', source, { ...taken, updated: 0, rejected } satisfies ImportSummary);
    return taken;
  });
}

const sizeOf = (piece: Piece) => (isSpan(piece) ? 1 : piece.records.length);

/**
 * Does the work that needs no database, and returns a function that stores the result, so that the
 * transaction holds its locks briefly.
 */
export function prepare(received: Received, masker: Masker): (inner: Scope) => Promise<Taken> {
  const news = [...tracesOf(received)].map(([trace_id, { conversation, rank, pieces, lost }]) => {
    const has_root = pieces.some((piece) => isSpan(piece) && (!piece.parent || piece.remote));
    return { trace_id, conversation, rank, has_root, lost_spans: lost };
  });
  const rows = received.pieces.map((piece) => {
    const document = writePiece(maskPiece(masker, piece));
    return { piece, trace_id: piece.trace, hash: sha256(document).slice(0, 24), document };
  });

  return async (inner) => {
    const { db, project } = inner;
    const traces = await upsertTraces(db, project.id, news);
    const gone = await erasedAmong(inner, [...new Set(traces.map(({ conversation }) => conversation))]);
    const closed = new Set(
      traces
        .filter(({ erased, conversation }) => erased || gone.has(conversation))
        .map(({ trace_id }) => trace_id),
    );
    const fresh = await insertSpans(
      db,
      project.id,
      rows.filter(({ trace_id }) => !closed.has(trace_id)),
    );

    const taken = {
      created: 0,
      unchanged: received.ignored,
      rejected: received.rejected.map(({ message }) => message),
    };
    for (const { piece, hash } of rows) {
      if (!closed.has(piece.trace)) taken[fresh.delete(hash) ? 'created' : 'unchanged'] += sizeOf(piece);
      else for (let n = sizeOf(piece); n > 0; n--) taken.rejected.push(refusal(piece));
    }
    return taken;
  };
}

function refusal(piece: Piece): string {
  const what = isSpan(piece) ? 'span' : 'a log record of span';
  return `${what} ${piece.id} in trace ${piece.trace}: its conversation was erased or has expired`;
}
