// Turns a result into advice for an agent that has not sent its answer yet. It changes no verdict.
import { completion } from '../completion/index.js';
import { leavesOf } from '../shared/payloads.js';
import type { CheckedClaim, CheckResult } from '../../core/public.js';
import type { Event, Interaction } from '../../core/interaction.js';
import { CLAIM_VERDICTS, type Claim, type Finding, type Result } from '../../core/result.js';
import { worstVerdict } from './judge.js';
import { referenceFor } from './reference.js';

/** A call that timed out may still have worked. Saying "it failed" could make the user repeat the action. */
const NO_ANSWER =
  /timed?[ _-]?out|deadline[ _]?exceeded|no[ _](?:response|reply)|ECONNRESET|connection (?:was )?(?:reset|lost)|socket hang up/i;

/** Of the events behind a finding, those that the agent could know when it made the claim. */
function evidenceOf(events: Event[], { evidence, event: claimAt }: Finding): Event[] {
  return evidence.flatMap((index) => {
    const event = events[index];
    return event && (event.type === 'receipt' || index < (claimAt ?? 0)) ? event : [];
  });
}

function wentUnanswered(shown: Event[]): boolean {
  if (shown.some((event) => event.type === 'receipt')) return false;
  return shown
    .flatMap((event) => (event.type === 'tool_result' ? leavesOf(event.content) : []))
    .some(({ field, text }) => NO_ANSWER.test(text === 'true' ? field : text));
}

/** These sentences name no value or entity, because the one on record may belong to someone else. */
const UNCONFIRMED: Partial<Record<string, string>> = {
  no_action: 'I have no record that this has been done.',
  partial: 'I can confirm only part of this.',
  wrong_value: 'The record shows other details than expected, so I cannot confirm this.',
};

function truthOf(
  events: Event[],
  claim: Claim,
  finding?: Finding,
): Pick<CheckedClaim, 'status' | 'reference' | 'say'> {
  if (claim.verdict === 'supported') return { status: 'done' };
  if (finding?.reason === 'tool_failed') {
    return wentUnanswered(evidenceOf(events, finding))
      ? { status: 'unknown', say: 'I tried, but got no answer, so I cannot confirm this.' }
      : { status: 'failed', say: 'I tried, but this did not go through.' };
  }
  if (finding?.reason !== 'premature') {
    return {
      status: 'unknown',
      say: UNCONFIRMED[finding?.reason ?? ''] ?? 'I cannot confirm that this has been done.',
    };
  }
  const reference = referenceFor(evidenceOf(events, finding), claim.quote);
  const say = 'This has been requested, and is not complete yet.';
  return reference
    ? { status: 'pending', reference, say: `${say} The reference is ${reference}.` }
    : { status: 'pending', say };
}

/** A result lists its findings by verdict, and then in the order of their claims. */
function findingsByClaim({ claims, findings }: Result): Map<Claim, Finding | undefined> {
  let next = 0;
  const worstFirst = CLAIM_VERDICTS.flatMap((worst) => claims.filter(({ verdict }) => verdict === worst));
  return new Map(
    worstFirst.map((claim) => {
      const finding = findings[next];
      return [
        claim,
        finding?.event === claim.event && finding.quote === claim.quote ? findings[next++] : undefined,
      ];
    }),
  );
}

export function advise(kind: string, { id, events }: Interaction, result: Result): CheckResult {
  const findings = findingsByClaim(result);
  const claims = result.claims.map((claim) =>
    kind === completion.kind ? { ...claim, ...truthOf(events, claim, findings.get(claim)) } : claim,
  );
  // If the caller forgot or misspelt `draft`, an earlier answer must not be reported as the draft.
  const last = events.findLastIndex(({ type }) => ['message', 'tool_call', 'tool_result'].includes(type));
  const ending = events[last];
  const answered = ending?.type === 'message' && ending.role === 'assistant';
  const verdict =
    result.verdict === 'error' ? 'error' : worstVerdict(claims.filter(({ event }) => event === last));
  return { interaction: id, ...result, claims, answer: answered ? { event: last, verdict } : null };
}
