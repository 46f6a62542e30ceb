// Has conversations built from their stored spans. It stores nothing, and so needs no transaction.
import { getHeapStatistics } from 'node:v8';
import type { RecordDefaults } from '../../../core/interaction.js';
import { byWeight, groupBy } from '../../../core/lists.js';
import type { TelemetryGap } from '../../../core/telemetry.js';
import { MEGABYTE } from '../../../importers/bytes.js';
import type { Scope } from '../../../platform/database/scope.js';
import { OutOfMemory, offload } from '../../../platform/offload/offload.js';
import { handleKey } from '../../detection/index.js';
import { maskerOf, type Masking } from '../../privacy/index.js';
import { selectSpans, selectSpanSizes, type SpanRow } from '../queries/spans.js';
import type { Trace } from '../queries/traces.js';
import type { Conversation, Unbuilt } from '../tasks/build-conversations.js';

/** Limits on the bytes of raw spans: in a helper at once, and in one conversation. */
const PART_BYTES = 8 * MEGABYTE;
const MAX_CONVERSATION_BYTES = Math.min(256 * MEGABYTE, getHeapStatistics().heap_size_limit / 8);

/** Traces by their conversation. */
export type Groups = Map<string, Trace[]>;

export interface Plan {
  id: string;
  traces: Trace[];
  /** Those that fit, the earliest first. */
  fitting: Trace[];
  bytes: number;
}

export interface Draft extends Pick<Plan, 'id' | 'traces'>, Pick<Conversation, 'made'> {
  remasked: SpanRow[];
}

const byArrival = (a: Trace, b: Trace) => a.received_at.getTime() - b.received_at.getTime();
const idsOf = (traces: Trace[]) => traces.map(({ trace_id }) => trace_id);

/** The conversations in parts whose spans fit in memory. */
export async function plan({ db, project }: Scope, groups: Groups): Promise<Plan[][]> {
  if (!groups.size) return [];
  const sizes = await selectSpanSizes(db, project.id, idsOf([...groups.values()].flat()));
  const plans = [...groups].map(([id, traces]) => {
    let bytes = 0;
    const fitting = traces
      .toSorted(byArrival)
      .filter(({ trace_id }) => (bytes += sizes.get(trace_id) ?? 0) <= MAX_CONVERSATION_BYTES);
    return { id, traces, fitting, bytes };
  });
  return [...byWeight(plans, ({ bytes }) => bytes, PART_BYTES)];
}

export async function build(scope: Scope, part: Plan[]): Promise<Draft[]> {
  const { masking } = await maskerOf(scope);
  const spans = await selectSpans(scope.db, scope.project.id, idsOf(part.flatMap(({ fitting }) => fitting)));
  const byTrace = groupBy(spans, ({ trace_id }) => trace_id);
  const rows = part.map(({ fitting }) => idsOf(fitting).flatMap((trace) => byTrace.get(trace) ?? []));
  const all = part.map((one, at) => ({
    id: one.id,
    documents: rows[at]?.map(({ document }) => document) ?? [],
    gaps: gapsOf(one),
    defaults: defaultsOf(one.traces),
  }));
  return (await buildApart(all, masking)).map(({ made, remasked }, at) => {
    const { id, traces } = part[at] as Plan;
    const spanAt = (place: number) => rows[at]?.[place] as SpanRow;
    return {
      id,
      traces,
      made,
      remasked: remasked.map(([place, document]) => ({ ...spanAt(place), document })),
    };
  });
}

async function buildApart(all: Unbuilt[], masking: Masking): Promise<Conversation[]> {
  try {
    return await offload('requests', 'buildConversations', { all, masking, handleKey: handleKey() });
  } catch (error) {
    if (!(error instanceof OutOfMemory) || !all[0]?.documents) throw error;
    // One by one, it shows which of them takes the memory.
    const built = [];
    for (const one of all)
      built.push(...(await buildApart([all.length > 1 ? one : { ...one, documents: null }], masking)));
    return built;
  }
}

function gapsOf({ traces, fitting }: Plan): TelemetryGap[] {
  const gaps: TelemetryGap[] = [];
  if (fitting.length < traces.length) gaps.push('too_long');
  if (traces.some(({ lost_spans }) => lost_spans)) gaps.push('rejected_spans');
  if (traces.some(({ erased, expired }) => erased || expired)) gaps.push('missing_spans');
  return gaps;
}

/** What the latest import that said so gave to one of these traces. */
function defaultsOf(traces: Trace[]): RecordDefaults {
  const latest = (name: keyof RecordDefaults) =>
    traces.toSorted(byArrival).findLast((trace) => trace[name])?.[name] ?? undefined;
  return { release: latest('release'), tenant: latest('tenant') };
}
