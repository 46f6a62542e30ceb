import type { RecordDefaults } from '../../../core/interaction.js';
import type { Encoding, Signal } from '../../../core/telemetry.js';
import type { ImportSummary } from '../../../importers/upload.js';
import { atomically, type Scope } from '../../../platform/database/scope.js';
import { offload } from '../../../platform/offload/offload.js';
import { erasedAmong, maskerOf } from '../../privacy/index.js';
import { recordRequest } from '../imports.js';
import type { PreparedSpans } from '../prepare.js';
import { insertSpans } from '../queries/spans.js';
import { upsertTraces } from '../queries/traces.js';

/** Counts of spans or log records: new ones, known or irrelevant ones, and the cause of each rejection. */
interface SpanCounts {
  created: number;
  unchanged: number;
  rejected: PreparedSpans['rejected'];
}

/** Stores one request to `/v1/traces` or `/v1/logs`. It returns after the commit; the rebuild comes later. */
export async function receive(
  scope: Scope,
  body: Uint8Array,
  encoding: Encoding,
  signal: Signal,
): Promise<SpanCounts> {
  const { masking } = await maskerOf(scope);
  const spans = await offload('requests', 'readSpans', { body, encoding, signal, masking });
  if (!spans.rows.length && !spans.rejected.length && !spans.ignored) {
    return { created: 0, unchanged: 0, rejected: [] };
  }
  const source = `OTLP ${signal}`;
  return atomically(scope, async (inner) => {
    const counts = await storeSpans(inner, spans, 'posted');
    const rejected = counts.rejected.map(({ message }) => ({ file: source, line: 0, message }));
    await recordRequest(inner, 'spans', source, {
      ...counts,
      updated: 0,
      rejected,
      warnings: [],
    } satisfies ImportSummary);
    return counts;
  });
}

/** Call it in a transaction. Spans from a file come with that import's defaults. */
export async function storeSpans(
  scope: Scope,
  { traces: updates, rows, rejected, ignored }: PreparedSpans,
  origin: 'posted' | RecordDefaults,
): Promise<SpanCounts> {
  const { db, project } = scope;
  const filled = origin === 'posted' ? updates : updates.map((update) => ({ ...update, ...origin }));
  const traces = await upsertTraces(db, project.id, filled, origin === 'posted');
  const gone = await erasedAmong(scope, [...new Set(traces.map(({ conversation }) => conversation))]);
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

  const counts = { created: 0, unchanged: ignored, rejected: [...rejected] };
  for (const row of rows) {
    if (!closed.has(row.trace_id)) counts[fresh.delete(row.hash) ? 'created' : 'unchanged'] += row.logs ?? 1;
    else for (let n = row.logs ?? 1; n > 0; n--) counts.rejected.push(asErased(row));
  }
  return counts;
}

function asErased({ id, trace_id: trace, logs }: PreparedSpans['rows'][number]) {
  const what = logs === undefined ? 'span' : 'a log record of span';
  const cause = 'its conversation was erased, or has expired with this trace';
  return { trace, message: `${what} ${id} in trace ${trace}: ${cause}` };
}
