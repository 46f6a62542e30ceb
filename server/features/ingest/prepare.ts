// The work on an interaction or a span that needs no database. Helper processes do it, so the outcome is plain data.
import { hashInteraction, sha256 } from '../../core/hash.js';
import type { Interaction } from '../../core/interaction.js';
import { checkSignatures, renewSignatures } from '../../detectors/engine/signatures.js';
import { tracesOf, type Received } from '../../importers/otlp/request.js';
import { isSpan } from '../../importers/otlp/span.js';
import { maskSpanOrLogs, writeStoredSpan } from '../../importers/otlp/stored-span.js';
import { maskInteraction, type Masker } from '../privacy/index.js';
import { toNewRevision, type NewRevision } from '../revisions/index.js';
import type { SpanRow } from './queries/spans.js';
import type { TraceUpdate } from './queries/traces.js';
import { receiptIdsIn } from './receipts/join-receipts.js';

export interface Prepared {
  /** The masking setting that was used. The work is done again if the project's setting has changed since. */
  masking: string;
  newRevision: NewRevision;
  /** Its hashes before masking, if that changed anything. */
  unmasked?: ReturnType<typeof hashInteraction>;
  receiptIds: string[];
}

export function prepare(raw: Interaction, masker: Masker, handleKey?: string): Prepared {
  const checked = checkSignatures(raw, handleKey);
  const masked = maskInteraction(masker, checked);
  const interaction = renewSignatures(masked, handleKey);
  return {
    masking: masker.setting,
    newRevision: toNewRevision(interaction),
    unmasked: masked === checked ? undefined : hashInteraction(checked),
    receiptIds: receiptIdsIn(interaction),
  };
}

export interface PreparedSpans extends Pick<Received, 'rejected' | 'ignored'> {
  traces: TraceUpdate[];
  /** `logs` counts the log records in a row that is no span. */
  rows: (SpanRow & { id: string; logs?: number })[];
}

export function prepareSpans(
  { spansAndLogs, rejected = [], lost, ignored = 0 }: Pick<Received, 'spansAndLogs'> & Partial<Received>,
  masker: Masker,
): PreparedSpans {
  const traces = [...tracesOf({ spansAndLogs, rejected, lost })].map(([trace_id, parts]) => ({
    trace_id,
    conversation: parts.conversation,
    rank: parts.rank,
    has_root: parts.spansAndLogs.some((one) => isSpan(one) && (!one.parent || one.remote)),
    lost_spans: parts.lost,
  }));
  const rows = spansAndLogs.map((one) => {
    // It is known by what arrived, so that a retry is no new span under other masking settings.
    const [sent, masked] = [writeStoredSpan(one), maskSpanOrLogs(masker, one)];
    return {
      trace_id: one.trace,
      hash: sha256(sent).slice(0, 24),
      document: masked === one ? sent : writeStoredSpan(masked),
      id: one.id,
      ...(!isSpan(one) && { logs: one.records.length }),
    };
  });
  return { traces, rows, rejected, ignored };
}
