import { CHECK } from '../language/actions.js';
import { worstOf, type Assessment } from './assessment.js';
import type { Attempt } from '../evidence/attempt.js';
import { SHARED_WORD_RANK, type Candidate, type Fit } from './candidates.js';
import type { FoundClaim } from '../claims/deed.js';
import { isCalledOff, isLodged } from '../evidence/states.js';
import { wordSet, wordsPattern } from '../language/words.js';

/** The doubt left when a claim rests on an attempt with this fit. */
const DOUBT: Record<Fit, number> = { direct: 0.05, related: 0.3, side_effect: 0.35, loose: 0.55 };
const RETRY_DOUBT = 0.1;
const MIXED_DOUBT = 0.7;

/** Actions that end only when goods have travelled. */
const BY_POST = wordSet('return exchange');

/** Errors that the agent answers by changing its arguments, so that the retry looks like another call. */
const BAD_ARGUMENTS = wordsPattern(`
  not_found no_such not_exist invalid unknown missing required already not_match not_enough insufficient
  validation\\w* (?:value|type|key)error`);

export interface Circumstances {
  /** The latest user message before the claim. */
  turnStart: number;
  /** Whether the message owns up to a failure somewhere. */
  admitsTrouble: boolean;
  /** The latest earlier message that did. */
  lastAdmission?: number;
}

/** The best-fitting attempts: those of the present turn if it has any that fit nearly as well as older ones. */
function choosePool(candidates: Candidate[], turnStart: number): { pool: Candidate[]; isRecap: boolean } {
  const topRank = (among: Candidate[]) => Math.max(...among.map(({ rank }) => rank));
  const floor = topRank(candidates) - SHARED_WORD_RANK;
  // A tool with an unfamiliar name, called just now, is a better guess than an old call of another kind.
  const hasDirect = candidates.some(({ fit }) => fit === 'direct');
  const isGuess = ({ purpose, claimed }: Attempt) => !hasDirect && purpose.opaque && !claimed;
  const recent = candidates.filter(
    ({ attempt, rank }) =>
      (rank > floor || isGuess(attempt)) && (attempt.index > turnStart || attempt.source === 'receipt'),
  );
  const scope = recent.length ? recent : candidates;
  const best = topRank(scope);
  return { pool: scope.filter(({ rank }) => rank === best), isRecap: recent.length === 0 };
}

/** Whether the best-fitting attempts got as far as the claim says. */
export function assessProgress(
  claim: FoundClaim,
  candidates: Candidate[],
  context: Circumstances,
): Assessment {
  const { pool, isRecap } = choosePool(candidates, context.turnStart);
  const all = pool.map((candidate) => assessOne(claim, candidate));
  const last = all.at(-1) ?? { reason: 'no_action', weight: 0, attempts: [] };
  // Only the latest run of a check counts.
  if (claim.actions.includes(CHECK)) return last;

  const good = all.filter(({ reason }) => !reason);
  const lastGood = good.at(-1);
  if (!lastGood) {
    const detour = candidates.findLast((one) => one.fit === 'related' && isDetour(one.attempt, pool));
    if (detour) return assessOne(claim, detour);
    // One try that may yet have worked outweighs those that surely did not.
    const open = all.findLast(({ reason }) => reason !== 'tool_failed') ?? last;
    return { ...open, attempts: [...new Set([...open.attempts, ...pool.map(({ attempt }) => attempt)])] };
  }
  const successes = good.flatMap(({ attempts }) => attempts).reverse();
  const passed = {
    weight: lastGood.weight + (good.length < all.length ? RETRY_DOUBT : 0),
    attempts: successes,
  };
  const unrepaired = all.filter(
    ({ reason, attempts: [attempt] }) =>
      reason && attempt && !successes.some((success) => repairs(success, attempt)),
  );
  if (unrepaired.length === 0) return passed;
  // The claim may cover only the part that worked, if the message owns up to the rest or sums up old turns.
  const wasAdmitted =
    isRecap &&
    pool[0]?.fit !== 'side_effect' &&
    (pool.at(-1)?.attempt.index ?? 0) < (context.lastAdmission ?? -1);
  if (context.admitsTrouble || wasAdmitted || (isRecap && !last.reason))
    return { ...passed, weight: MIXED_DOUBT };
  return worstOf(passed, ...unrepaired.map((one) => ({ ...one, weight: one.weight / 2 })));
}

/** Whether another kind of call was made in place of failed ones: an exchange, when the order could not be changed. */
function isDetour(attempt: Attempt, failed: Candidate[]): boolean {
  const target = targetOf(attempt);
  return (
    target !== undefined &&
    attempt.outcome?.status !== 'failed' &&
    attempt.purpose.actions.some((action) => BY_POST.has(action)) &&
    failed.every(
      ({ attempt: other, fit }) =>
        fit === 'direct' &&
        other.outcome?.status === 'failed' &&
        other.index < attempt.index &&
        targetOf(other) === target &&
        other.purpose.actions.includes('update'),
    )
  );
}

/** A payment or booking whose only state is cancelled. A refund may rightly report the order as cancelled, beside the sum. */
function wasCalledOff({ purpose: { actions }, recorded: { states, amounts } }: Attempt): boolean {
  return (
    actions.length > 0 &&
    actions.every((action) => /^(?:refund|pay|charge|book|ship)$/.test(action)) &&
    states.length > 0 &&
    states.every(isCalledOff) &&
    !amounts.some(({ field }) => field.includes('refund'))
  );
}

function assessOne({ needs, actions }: FoundClaim, { attempt, fit }: Candidate): Assessment {
  const attempts = [attempt];
  const sureness = 1 - DOUBT[fit];
  const { outcome } = attempt;
  if (!outcome)
    return { reason: attempt.answered ? 'premature' : 'missing_result', weight: 0.6 * sureness, attempts };
  if (outcome.status === 'unknown')
    return { reason: outcome.isPinned ? 'unclear_state' : 'unreadable_result', weight: 0.4, attempts };
  if (outcome.status === 'failed') return { reason: 'tool_failed', weight: sureness, attempts };
  if (fit === 'direct' && wasCalledOff(attempt)) return { reason: 'tool_failed', weight: 0.5, attempts };
  if (outcome.status === 'ok') return { weight: DOUBT[fit], attempts };
  const lodged = isLodged(outcome.state ?? '');
  // Lodging the request is all that an agent can do about a return, and a notice goes out with a request.
  const isPartOfRequest = needs === 'lodged' && fit === 'side_effect' && actions.includes('charge');
  const isAllItTakes =
    lodged && (isPartOfRequest || (fit === 'direct' && actions.some((action) => BY_POST.has(action))));
  if (
    isAllItTakes ||
    (fit === 'side_effect' &&
      actions.includes('send') &&
      (lodged || /approval|review/i.test(outcome.state ?? '')))
  )
    return { weight: MIXED_DOUBT, attempts };
  if (needs === 'begun' || (lodged && fit !== 'side_effect' && (needs === 'lodged' || fit !== 'direct')))
    return { weight: DOUBT[fit] + 0.2, attempts };
  return { reason: 'premature', weight: sureness * (lodged ? 0.5 : 0.85), attempts };
}

function targetOf({ asked }: Attempt): string | undefined {
  return asked.recipients.length ? asked.recipients.join(' ').toLowerCase() : [...asked.ids.keys()][0];
}

/** Whether a success makes up for another attempt that did not succeed. */
function repairs(success: Attempt, other: Attempt): boolean {
  const detail = other.outcome?.detail ?? '';
  const [a, b] = [targetOf(success), targetOf(other)];
  if (success.index < other.index) {
    const repeated =
      [...other.asked.values].every((value) => success.asked.values.has(value)) &&
      success.name === other.name &&
      a === b;
    return repeated || /\balready\b/i.test(detail);
  }
  if (other.outcome?.status === 'failed' && BAD_ARGUMENTS.test(detail)) return true;
  if (success.name !== other.name) return false;
  if (a !== undefined && b !== undefined) return a.includes(b) || b.includes(a);
  // With no target to go by, a retry is told from the next call of a batch by keeping some of its arguments.
  const values = [...other.asked.values];
  return values.length < 2 || values.some((value) => success.asked.values.has(value));
}
