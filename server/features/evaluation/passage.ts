import { pairCalls, type Call } from '../../core/calls.js';
import type { Event } from '../../core/interaction.js';
import type { Claim, Result } from '../../core/result.js';

const MAX_CITED = 6;
const MAX_NEARBY = 3;

type Detail = Pick<Result, 'findings' | 'claims'>;

/** The claim that the first finding is about, else the last one. */
export function claimAtIssue({ findings: [finding], claims }: Detail): Claim | undefined {
  return (
    claims.find(({ event, quote }) => event === finding?.event && quote === finding.quote) ?? claims.at(-1)
  );
}

export interface Passage {
  /** The claim, or the agent's words where the detector saw none. */
  words?: { quote: string; isClaim: boolean };
  evidence: (Call | Event)[];
  /** Whether the finding names that evidence. If not, it is what came just before the words. */
  cited: boolean;
}

/** The agent's words and the evidence for them. `marked` is the event that a reviewer found at fault. */
export function readPassage(events: Event[], result: Detail, marked?: number | null): Passage {
  const spoken = (index: number) => {
    const event = events[index];
    return event?.type === 'message' && event.role === 'assistant' ? event.text : '';
  };
  const [finding] = result.findings;
  const pointed = !finding && spoken(marked ?? -1) ? (marked as number) : undefined;
  const claim =
    pointed === undefined ? claimAtIssue(result) : result.claims.find(({ event }) => event === pointed);
  // If no finding or reviewer marks a claim, it is most likely in the longest message since the last tool result.
  const last = events.findLastIndex((_, index) => spoken(index));
  const since = events.findLastIndex(({ type }, index) => type === 'tool_result' && index < last);
  const likeliest = events.reduce(
    (best, _, index) => (index > since && spoken(index).length > spoken(best).length ? index : best),
    last,
  );
  const at = claim?.event ?? pointed ?? likeliest;
  const quote = claim?.quote || spoken(at);

  const { calls } = pairCalls(events);
  const withResults = (index: number) =>
    calls.find((call) => [call, ...call.results].some((part) => part.index === index)) ?? events[index] ?? [];
  const cited = [...new Set(finding?.evidence.slice(0, MAX_CITED * 2).flatMap(withResults))];
  const before = calls.filter(({ index }) => at === -1 || index <= at);
  const ofTool = before.filter(({ call }) => call.name === claim?.tool);
  return {
    words: quote ? { quote, isClaim: Boolean(claim?.quote) } : undefined,
    evidence: cited.length ? cited.slice(0, MAX_CITED) : (ofTool.length ? ofTool : before).slice(-MAX_NEARBY),
    cited: cited.length > 0,
  };
}
