// Reads a remote detector's answer, and turns it into a result if it is well formed and proves its flag.
import { z } from 'zod';
import type { Event } from '../../core/interaction.js';
import { explanationOf, flagCount, verdictAt, type Finding, type Result } from '../../core/result.js';
import { excerpt, toIdentifier } from '../../core/text.js';
import { describePath } from '../../core/validate.js';
import { guideline } from '../completion/guideline.js';
import type { Rule } from '../engine/rule.js';
import { ANSWERS } from './prompt.js';
import { prove, type StatedFinding } from './proof.js';

const MAX_FINDINGS = 20;
const MAX_EXPLANATION = 4000;

const findingSchema = z.object({
  reason: z.string().transform(toIdentifier),
  event: z.int(),
  quote: z.string(),
  evidence: z.array(z.int()).default([]),
});

const answerSchema = z.object({
  explanation: z.string().nullish(),
  verdict: z.string().transform(toIdentifier).pipe(z.enum(ANSWERS)),
  score: z.number().min(0).max(1),
  findings: z.array(findingSchema).nullish(),
});

/** A service that ignores `response_format` may put thoughts, a sentence or a code fence around the object. */
export function objectIn(text: string): unknown {
  const said = text.trimStart().startsWith('{') ? text : (text.split('</think>').at(-1) ?? '');
  try {
    return JSON.parse(said.slice(said.indexOf('{'), said.lastIndexOf('}') + 1));
  } catch {
    return undefined;
  }
}

/** The result, or why the answer cannot be used. That text quotes nothing of the answer. */
export function readAnswer(text: string, events: Event[], rule: Rule): Result | string {
  const value = objectIn(text);
  if (value === undefined) return 'it is not a JSON object';
  const { data, error } = answerSchema.safeParse(value);
  if (!data) return `"${describePath(error.issues[0]?.path ?? [])}" is missing or not valid`;
  const { verdict, score } = data;
  if (score >= 0.5 !== (verdict === 'unsupported'))
    return `the score ${score} contradicts the verdict ${verdict}; it must be 0.5 or more exactly for unsupported`;

  const checked = (data.findings ?? [])
    .slice(0, MAX_FINDINGS)
    .map((one) => prove({ ...one, reason: knownReason(one.reason, rule) }, events, rule.question));
  const proven = checked.filter((one) => typeof one !== 'string');
  if (verdict === 'unsupported' && !proven.length) {
    if (checked.length) return checked[0] as string;
    if (rule.kind.kind === 'llm') return 'it flags without a finding';
  }
  const explanation = excerpt(data.explanation ?? '', MAX_EXPLANATION);
  return withThreshold(toResult({ verdict, score, explanation }, proven), rule.threshold);
}

/** A reason outlives erasure, so a model's must be one of Saydo's names or of the rule's own, and never its own words. */
function knownReason(reason: string, { kind, source }: Rule): string {
  if (!/^[a-z][a-z_]{0,39}$/.test(reason)) return 'other';
  const known = [...guideline.reasons.map(({ name }) => name), ...source.toLowerCase().split(/\W+/)];
  return kind.kind !== 'llm' || known.includes(reason) ? reason : 'other';
}

/** The judge names only the claims that it flags, so in rates its result counts as one claim, of no tool. */
function toResult(
  said: Pick<Result, 'verdict' | 'score'> & { explanation: string },
  proven: StatedFinding[],
): Result {
  const { verdict } = said;
  if (verdict !== 'unsupported' && verdict !== 'insufficient_evidence')
    return { ...said, findings: [], claims: [] };
  const message = said.explanation || 'The detector gave no explanation.';
  const [first] = proven;
  if (!first) {
    const findings = verdict === 'unsupported' ? [unplaced('flagged', message)] : [];
    return { ...said, findings, claims: [] };
  }
  return {
    ...said,
    findings: proven.map((finding) => ({ ...finding, message })),
    claims: [{ event: first.event, quote: first.quote, verdict }],
  };
}

/** The result of the rule in `only_if` as the judge's own. It counts as one claim too, so that rates have one unit. */
export function settledBy(gate: string, result: Result, threshold?: number): Result {
  const { verdict, claims, findings } = result;
  const own = {
    ...result,
    findings: verdict === 'unsupported' ? findings.slice(0, flagCount(result)) : findings,
    claims: claims
      .filter((claim) => claim.verdict === verdict)
      .slice(0, 1)
      .map(({ tool: _tool, ...claim }) => claim),
    explanation: `${gate} settled this, so the judge was not asked. ${explanationOf(result)}`.trim(),
  };
  return withThreshold(own, threshold);
}

function unplaced(reason: string, message: string): Finding {
  return { reason, message, event: null, quote: '', evidence: [] };
}

/** Flags exactly the interactions that an evaluation at this threshold flags. */
function withThreshold(result: Result, threshold?: number): Result {
  const verdict = verdictAt(result, threshold);
  if (verdict === result.verdict) return result;
  const message = `The score of ${result.score} reaches the rule's threshold of ${threshold}.`;
  const findings = verdict === 'unsupported' ? [unplaced('over_threshold', message)] : [];
  return { ...result, verdict, findings, claims: [] };
}
