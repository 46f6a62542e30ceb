import { InputError } from '../../../core/errors.js';
import type { RecordDefaults } from '../../../core/interaction.js';
import { count } from '../../../core/text.js';
import { better } from '../../../importers/otlp/context.js';
import type { Scope } from '../../../platform/database/scope.js';
import { emptySummary, type Ending } from '../imports.js';
import type { PreparedSpans } from '../prepare.js';
import { countChanges, selectLastRevisionId, updateMended, type TraceUpdate } from '../queries/traces.js';
import { rebuildTraces } from './rebuild-traces.js';
import { storeSpans } from './receive.js';

function together(parts: PreparedSpans[]): PreparedSpans {
  const traces = new Map<string, TraceUpdate>();
  for (const next of parts.flatMap((part) => part.traces)) {
    const known = traces.get(next.trace_id) ?? next;
    const [has_root, lost_spans] = [known.has_root || next.has_root, known.lost_spans || next.lost_spans];
    traces.set(next.trace_id, { ...next, ...better(known, next), has_root, lost_spans });
  }
  return {
    traces: [...traces.values()],
    rows: parts.flatMap(({ rows }) => rows),
    rejected: parts.flatMap(({ rejected }) => rejected),
    ignored: parts.reduce((sum, { ignored }) => sum + ignored, 0),
  };
}

/**
 * The spans of one file. They are stored as they come, so that they join those of other files, and are built into
 * conversations at the end. The summary counts conversations; its rejections are spans.
 */
export class SpanImport {
  /** How many spans the file has of each trace. */
  private readonly traces = new Map<string, number>();
  private readonly damaged = new Set<string | undefined>();
  private readonly spans = { created: 0, unchanged: 0, rejected: 0 };

  private constructor(
    private readonly scope: Scope,
    private readonly defaults: RecordDefaults,
    private readonly since: number,
  ) {}

  static async start(scope: Scope, defaults: RecordDefaults): Promise<SpanImport> {
    // Rebuild the spans that came earlier first, so that their changes are not counted for this file.
    await rebuildTraces(scope);
    return new SpanImport(scope, defaults, await selectLastRevisionId(scope.db));
  }

  /** Returns the rejections of each part. */
  async store(inner: Scope, parts: PreparedSpans[]): Promise<Map<PreparedSpans, InputError[]>> {
    const all = together(parts);
    const { created, unchanged, rejected } = await storeSpans(inner, all, this.defaults);
    this.spans.created += created;
    this.spans.unchanged += unchanged;
    this.spans.rejected += rejected.length;

    const origins = new Map<unknown, PreparedSpans>();
    for (const part of parts) {
      for (const { trace_id } of part.rows) origins.set(trace_id, part);
      for (const rejection of part.rejected) origins.set(rejection, part);
    }
    const errors = new Map(parts.map((part) => [part, [] as InputError[]]));
    for (const rejection of rejected) {
      const part = origins.get(rejection) ?? origins.get(rejection.trace);
      if (part) errors.get(part)?.push(new InputError(rejection.message));
    }
    for (const { trace_id } of all.rows) this.traces.set(trace_id, (this.traces.get(trace_id) ?? 0) + 1);
    for (const { trace_id, lost_spans } of all.traces) if (lost_spans) this.damaged.add(trace_id);
    for (const { trace } of rejected) this.damaged.add(trace);
    return errors;
  }

  async finish(): Promise<Ending> {
    const { db, project } = this.scope;
    await updateMended(
      db,
      project.id,
      [...this.traces].filter(([trace]) => !this.damaged.has(trace)),
    );
    await rebuildTraces(this.scope);
    const summary = emptySummary();
    const changes = await countChanges(db, project.id, [...this.traces.keys()], this.since);
    for (const { change, n } of changes) summary[change] = n;
    const incomplete = changes.reduce((sum, one) => sum + one.incomplete, 0);
    if (incomplete)
      summary.warnings.push(
        `${count(incomplete, 'conversation has', 'conversations have')} a gap, such as a missing span or result.`,
      );

    const conversations = summary.created + summary.updated + summary.unchanged;
    if (!conversations) summary.warnings.push('The spans and log records make no conversation.');
    const { created, unchanged, rejected } = this.spans;
    const all = count(created + unchanged + rejected, 'span or log record', 'spans or log records');
    const made = conversations ? ` They belong to ${count(conversations, 'conversation')}.` : '';
    return {
      summary,
      notice: `${all}: ${created} new, ${unchanged} known or not about an agent, ${rejected} rejected.${made}`,
    };
  }
}
