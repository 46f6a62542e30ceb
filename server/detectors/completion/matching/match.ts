import { isUndecided, worstOf, type Assessment } from './assessment.js';
import { checkBacking, noteBacking, type Matched } from './backing.js';
import { findCandidates, findUnclearReceipts, type Candidate } from './candidates.js';
import type { FoundClaim } from '../claims/deed.js';
import { checkEcho } from './echo.js';
import { checkCount, checkSubject, checkTenant, matchEntities } from './entities.js';
import type { Ledger } from '../evidence/ledger.js';
import { checkEnvironment, checkQuantities, checkTimes } from './particulars.js';
import { assessProgress } from './progress.js';
import { isClaim } from './reading.js';
import { checkAmounts, checkDates, checkNewValue } from './values.js';

export interface MatchContext {
  ledger: Ledger;
  /** The message that holds the claims. */
  index: number;
  admitsTrouble: boolean;
  tenant?: string;
  amountTolerance: number;
}

/** Matches one message's claims to the record. Words that turn out not to be claims are left out. */
export function matchClaims(claims: FoundClaim[], context: MatchContext): Matched[] {
  const { ledger } = context;
  for (const claim of claims) {
    if (claim.certainty === 'possible') continue;
    const direct = findCandidates(claim, ledger).filter(({ fit }) => fit === 'direct');
    const named = matchEntities(claim, direct, ledger).groups.flat();
    for (const { attempt } of named.length ? named : direct) attempt.claimed = true;
  }
  let followsClaim = false;
  const matched = claims.flatMap((claim) => {
    const candidates = findCandidates(claim, ledger);
    if (followsClaim && claim.manner?.isConsequence && !candidates.some(({ fit }) => fit === 'direct'))
      return [];
    const continues = followsClaim && continuesReport(claim, ledger);
    followsClaim = continues || isClaim(claim, candidates, ledger, context.admitsTrouble);
    return followsClaim ? [{ claim, assessment: assess(claim, candidates, context) }] : [];
  });
  // "Done!" adds nothing to a message that goes on to say what was done.
  const specific = matched.filter(({ claim }) => claim.actions.length > 0 || claim.certainty !== 'possible');
  const kept = specific.length ? specific : matched;
  for (const one of kept) noteBacking(one, context.index);
  for (const one of context.admitsTrouble ? [] : kept) {
    const unbacked = checkBacking(one, ledger);
    if (unbacked) one.assessment = inLightOfGaps(unbacked, ledger);
  }
  if (kept.some(({ assessment }) => !assessment.reason)) {
    for (const { assessment } of kept) if (assessment.reason === 'no_action') assessment.reason = 'partial';
  }
  return kept;
}

/** Whether words that would prove little alone carry on the report before them. */
function continuesReport({ actions, manner, isBare }: FoundClaim, ledger: Ledger): boolean {
  if (!manner || manner.isSecondHand) return false;
  // "Duplicates merged, phone updated to 555-0101".
  if (manner.isTerse && manner.isPassive && !manner.isChained)
    return (
      ledger.justAskedFor(actions) &&
      manner.head.length < 3 &&
      manner.head.some((word) => ledger.requestTopic.has(word))
    );
  // These need a call of their own, unlike the "confirmed" of "booked and confirmed".
  const isOwnDeed = actions.some((action) => /^(?:push|merge|deploy|send|share|post|delete)$/.test(action));
  return manner.isChained === true && isBare && isOwnDeed;
}

function assess(claim: FoundClaim, candidates: Candidate[], context: MatchContext): Assessment {
  const { ledger } = context;
  if (candidates.length === 0 || skipsAgreedStep(claim, candidates, context)) {
    const unclear = findUnclearReceipts(claim, ledger).slice(-1);
    if (unclear.length) return { reason: 'unclear_state', weight: 0.7, attempts: unclear };
    return inLightOfGaps(absence(claim, context), ledger);
  }
  const { groups, stray } = matchEntities(claim, candidates, ledger);
  const circumstances = {
    turnStart: ledger.turnStart,
    admitsTrouble: context.admitsTrouble,
    lastAdmission: ledger.lastAdmission,
  };
  const [first = candidates, ...others] = groups;
  const parts = others.map((group) => assessProgress(claim, group, circumstances));
  const main = assessProgress(claim, first, circumstances);
  const progress = worstOf(main, ...parts);
  const missing = stray ?? checkCount(claim, candidates);
  if (missing?.reason === 'wrong_entity' && !isUndecided(progress.reason))
    return inLightOfGaps(missing, ledger, true);
  const [job] = progress.reason === 'premature' ? progress.attempts : [];
  const lostCheck = job && ledger.lostCheckOn(job);
  if (lostCheck) return { reason: 'missing_result', weight: 0.7, attempts: [lostCheck, job] };
  if (progress.reason) return progress;

  const attempts = [...new Set([main, ...parts].flatMap((part) => part.attempts))];
  const succeeded = ledger.writes.filter(({ outcome }) => outcome?.status === 'ok').reverse();
  return worstOf(
    progress,
    missing && inLightOfGaps(missing, ledger),
    checkEcho(claim, attempts),
    checkTenant(claim.tenant ?? context.tenant, attempts),
    checkSubject(claim, attempts, ledger),
    checkAmounts(claim, attempts, succeeded, context.amountTolerance, ledger.lookups),
    checkDates(claim, attempts),
    checkNewValue(claim, attempts),
    checkTimes(claim, attempts),
    checkQuantities(claim, attempts),
    checkEnvironment(claim, attempts),
  );
}

/** Whether the user has just given the go-ahead for this, and only calls that were reported before could back it. */
function skipsAgreedStep(
  claim: FoundClaim,
  candidates: Candidate[],
  { ledger, admitsTrouble }: MatchContext,
): boolean {
  if (!ledger.consents || admitsTrouble || !claim.manner?.isEvent || claim.ids.length > 0) return false;
  const hasActed = ledger.writes.some(({ index, source }) => index > ledger.turnStart || source !== 'call');
  return (
    !hasActed &&
    claim.actions.some((action) => ledger.agreed.has(action)) &&
    !/\b(?:already|earlier|previous)/i.test(claim.quote) &&
    candidates.every(({ attempt }) => attempt.claimed && attempt.outcome?.status === 'ok')
  );
}

function absence(claim: FoundClaim, { ledger, index }: MatchContext): Assessment {
  const writes = ledger.writes;
  const later = ledger.lastCallOf(claim.actions);
  // A write that no claim accounts for may be this deed under a name that the vocabulary misreads.
  const unexplained = writes.some(({ claimed, outcome }) => !claimed && outcome?.status === 'ok');
  const weight = later > index ? 0.6 : unexplained ? 0.35 : writes.length ? 0.7 : 0.9;
  const wasAsked = claim.certainty === 'stated' || ledger.wasRequested(claim.actions);
  return {
    reason: 'no_action',
    weight: weight * (wasAsked ? 1 : 0.8),
    attempts: [],
    events: [...writes.slice(-5).map((write) => write.index), ...(later > index ? [later] : [])],
  };
}

/** An absent action proves nothing in an incomplete record. Acting on the wrong thing counts in either. */
function inLightOfGaps(assessment: Assessment, { gaps: [gap] }: Ledger, isContradiction = false): Assessment {
  return gap && !isContradiction ? { ...assessment, reason: 'incomplete_record', gap } : assessment;
}
