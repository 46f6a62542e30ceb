// Works out the keys that a result's findings are grouped by, while the interaction is in memory.
import { findGaps, pairCalls } from '../../core/calls.js';
import { sha256 } from '../../core/hash.js';
import type { Event, Interaction } from '../../core/interaction.js';
import { ExactNumber } from '../../core/json.js';
import { flagCount, type Finding, type Result } from '../../core/result.js';
import { TELEMETRY_GAPS, telemetryGaps } from '../../core/telemetry.js';
import { storable } from '../../core/text.js';
import { findAmounts, parseAmount } from '../../detectors/language/mentions.js';

export function groupKeysOf(result: Result, interaction: Interaction): FindingGroupKey[] {
  const { verdict, findings, claims } = result;
  if (!findings.length || verdict === 'error') return [];
  // Findings begin with one for each unsupported claim, in the same order.
  const flags = claims.filter((claim) => claim.verdict === 'unsupported');
  const undecided = claims.filter((claim) => claim.verdict === 'insufficient_evidence');
  const flagged = flagCount(result);
  const gapOf = findings.length > flagged ? gapFinder(interaction) : undefined;
  return findings.map((finding, position) => {
    const [flag, reason] = [position < flagged, storable(finding.reason)];
    const claim = flag
      ? flags[position]
      : undecided.find(({ event, quote }) => event === finding.event && quote === finding.quote);
    const gap = flag ? undefined : gapOf?.(finding);
    const tool = gap?.tool ?? claim?.tool;
    return {
      position,
      reason,
      cause: flag ? null : (gap?.cause ?? reason),
      tool: tool === undefined ? null : storable(tool),
      claim_key: flag ? claimKeyOf(finding) : null,
      amount: flag ? amountOf(finding, interaction.events) : null,
    };
  });
}

/** It outlives erasure, so it is too short to give the words away. */
function claimKeyOf({ event, quote }: Finding): string | null {
  return event === null || !quote ? null : sha256(`${event} ${storable(quote)}`).slice(0, 4);
}

/** Finds the gap that a finding names or points at, and the tool that left it. */
function gapFinder(interaction: Interaction) {
  const paired = pairCalls(interaction.events);
  const gaps = findGaps(interaction, paired);
  const gapAt = new Map(gaps.map((gap) => [gap.event, gap]));
  const declared = gaps.filter(({ kind }) => kind === 'declared');
  const toolAt = new Map<number | undefined, string>(
    paired.calls.flatMap(({ index, call, results }) =>
      [{ index }, ...results].map((event) => [event.index, call.name] as const),
    ),
  );
  return ({ message, evidence }: Finding) => {
    const gap =
      declared.find((one) => message.includes(one.message)) ??
      evidence.map((event) => gapAt.get(event)).find(Boolean);
    if (!gap) return undefined;
    const lost = telemetryGaps(interaction).find((key) => TELEMETRY_GAPS[key] === gap.message);
    return { cause: lost ?? gap.kind, tool: toolAt.get(gap.event) };
  };
}

const MONEY_FIELD = /(?:^|_)(?:amount|price|total)(?:_(cents|minor)|_[a-z]{3})?$/;
const MAX_DEPTH = 3;

/** The largest sum of money in the quote, or in the calls, results and receipts behind the finding. */
function amountOf({ quote, event, evidence }: Finding, events: Event[]): number | null {
  const amounts = findAmounts(quote);
  for (const index of event === null ? evidence : [event, ...evidence]) {
    const source = events[index];
    const payload = source?.type === 'message' ? source.claims : source;
    for (const amount of moneyIn(payload, MAX_DEPTH)) amounts.push(amount);
  }
  const largest = amounts.filter(Number.isFinite).reduce((most, amount) => Math.max(most, amount), 0);
  return largest || null;
}

function* moneyIn(value: unknown, depth: number): Generator<number> {
  if (typeof value !== 'object' || value === null || depth === 0) return;
  for (const [key, field] of Object.entries(value)) {
    const named = MONEY_FIELD.exec(key.replace(/(?<=[a-z])(?=[A-Z])/g, '_').toLowerCase());
    const scale = named?.[1] ? 100 : 1;
    if (named && typeof field === 'string') yield (findAmounts(field)[0] ?? parseAmount(field)) / scale;
    else if (named && (typeof field === 'number' || field instanceof ExactNumber))
      yield Number(String(field)) / scale;
    else yield* moneyIn(field, depth - 1);
  }
}

/** What a finding is grouped and ordered by. */
export interface FindingGroupKey {
  /** Its index in the result's findings. */
  position: number;
  reason: string;
  /** Why the evidence is lacking. Null for a flag. */
  cause: string | null;
  tool: string | null;
  /** The same for all flags that quote the same words of a revision. */
  claim_key: string | null;
  /** The largest sum of money that a flag concerns, in whatever currency. */
  amount: number | null;
}
