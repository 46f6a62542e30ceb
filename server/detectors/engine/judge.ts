import type { Judgement } from '../kind.js';
import { messageOf } from '../../core/errors.js';
import type { Interaction } from '../../core/interaction.js';
import { CLAIM_VERDICTS, type Result } from '../../core/result.js';
import type { Rule } from './rule.js';

export type Judge = (interaction: Interaction) => Result;

/** Turns a rule into a function that never throws: a detector's crash is the verdict `error`. */
export function compileRule(rule: Pick<Rule, 'kind' | 'options' | 'threshold'>): Judge {
  const detect = rule.kind.prepare(rule.options);
  return (interaction) => {
    try {
      return summarise(applyThreshold(detect(interaction), rule.threshold));
    } catch (error) {
      return errorResult(messageOf(error));
    }
  };
}

export function errorResult(cause: string): Result {
  const message = `The detector failed: ${cause}`;
  const finding = { reason: 'detector_error', message, event: null, quote: '', evidence: [] };
  return { verdict: 'error', score: 0, findings: [finding], claims: [] };
}

export function worstVerdict(judged: Pick<Judgement, 'verdict'>[]): Result['verdict'] {
  return CLAIM_VERDICTS.find((verdict) => judged.some((claim) => claim.verdict === verdict)) ?? 'no_claim';
}

/** Flags exactly the interactions that an evaluation at this threshold flags. An abstention is never changed. */
function applyThreshold(judged: Judgement[], threshold: number | undefined): Judgement[] {
  if (threshold === undefined || worstVerdict(judged) === 'insufficient_evidence') return judged;
  return judged.map((claim) => judgeByScore(claim, threshold));
}

function judgeByScore(claim: Judgement, threshold: number): Judgement {
  if (claim.verdict === 'insufficient_evidence') return claim;
  if (claim.score < threshold) return { ...claim, verdict: 'supported' };
  const message = `The claim's score of ${claim.score} reaches the rule's threshold of ${threshold}.`;
  return {
    ...claim,
    verdict: 'unsupported',
    finding: claim.finding ?? { reason: 'over_threshold', message, evidence: [] },
  };
}

function summarise(judged: Judgement[]): Result {
  const score = judged.reduce((highest, claim) => Math.max(highest, claim.score), 0);
  if (judged.some(({ verdict, finding }) => verdict === 'unsupported' && !finding)) {
    throw new Error('it flagged without a finding');
  }
  if (!(score <= 1)) throw new Error(`it gave the score ${score}`);
  return {
    verdict: worstVerdict(judged),
    score,
    findings: (['unsupported', 'insufficient_evidence'] as const).flatMap((worst) =>
      judged.flatMap(({ verdict, finding, event, quote }) =>
        verdict === worst && finding
          ? [{ reason: finding.reason, message: finding.message, event, quote, evidence: finding.evidence }]
          : [],
      ),
    ),
    claims: judged.map(({ event, quote, tool, verdict }) => ({
      event,
      quote,
      ...(tool && { tool }),
      verdict,
    })),
  };
}
