import type { Interaction } from './interaction.js';

export type Signal = 'traces' | 'logs';
export type Encoding = 'json' | 'protobuf';

/** The size limit of one request, after decompression. */
export const MAX_REQUEST_MEGABYTES = 64;

/** Why a conversation that was built from spans is incomplete. The keys are stored in its attributes. */
export const TELEMETRY_GAPS = {
  missing_spans: 'part of a trace has not arrived',
  rejected_spans: 'a span of this conversation was rejected',
  dropped_attributes: 'the SDK dropped attributes of a span',
  unreadable_messages: 'the messages of a span are cut off or unreadable',
  no_content: 'the text of a model call was not recorded',
  earlier_turns: 'the spans of an earlier turn have not arrived',
  too_long: 'the conversation is longer than Saydo stores',
} as const;

export type TelemetryGap = keyof typeof TELEMETRY_GAPS;

export const GAPS_ATTRIBUTE = 'saydo.gaps';

export function telemetryGaps({ attributes }: Interaction): TelemetryGap[] {
  const named = attributes?.[GAPS_ATTRIBUTE];
  return Array.isArray(named)
    ? (Object.keys(TELEMETRY_GAPS) as TelemetryGap[]).filter((gap) => named.includes(gap))
    : [];
}

/**
 * What a conversation's telemetry can lack, as the connect page counts it. `room` means that the SDK's size
 * limits cut content off.
 */
export const LACKS = ['text', 'session', 'results', 'spans', 'room'] as const;

export type Lack = (typeof LACKS)[number];

/** How many of the latest conversations that were built from spans have each problem. */
export interface Usability {
  conversations: number;
  lacking: Record<Lack, { count: number; example?: string }>;
}

export interface ReceivedTrace {
  id: string;
  received_at: Date;
  spans: number;
  has_root: boolean;
  pending: boolean;
  /** The interaction that holds it. */
  built_into: string | null;
}

export interface RecentTraces {
  traces: ReceivedTrace[];
  /** The rejections of the latest day on which anything came over HTTP. */
  rejected?: { count: number; importId: number; since: Date };
  /** A hash of the other fields, so that a page can poll for changes. */
  state: string;
}

export type Access = 'read' | 'write';

export interface SeenTool {
  name: string;
  conversations: number;
  /** What the name suggests. */
  guess: Access;
  /** How the rule classifies it. */
  access: Access;
  /** The rule lists it under an action, which makes it a write. */
  fixed: boolean;
}

export interface ToolList {
  /** The version of `completion` that a correction builds on. */
  version: string;
  /** The version that it replaced. */
  before: string;
  live: boolean;
  tools: SeenTool[];
}
