// Results in the form in which they are stored.
import type { Result, Verdict } from '../../core/result.js';
import { storable } from '../../core/text.js';
import type { FindingGroupKey } from './finding-groups.js';

export interface Judged {
  versionId: number;
  revisionId: number;
  result: Result;
  groupKeys?: FindingGroupKey[];
}

/** JSON lists of the rows of two tables. */
export interface ResultRows {
  results: string;
  findings: string;
}

function toRow({ versionId, revisionId, result: { verdict, score, findings, claims, ...rest } }: Judged) {
  // An outside result lists no claims. It counts as one, unless there was nothing to judge.
  const judged = claims.length || verdict === 'no_claim' ? claims : [{ verdict }];
  const having = (...wanted: Verdict[]) => judged.filter((claim) => wanted.includes(claim.verdict)).length;
  const byTool = claims.some(({ tool }) => tool);
  const { explanation, model, cost, latency_ms } = rest;
  return {
    version_id: versionId,
    revision_id: revisionId,
    verdict,
    score,
    claims: judged.length,
    unsupported_claims: having('unsupported'),
    undecided_claims: having('insufficient_evidence', 'error'),
    claim_tools: byTool ? claims.map(({ tool }) => (tool ? storable(tool) : null)) : undefined,
    claim_verdicts: byTool ? claims.map((claim) => claim.verdict) : undefined,
    detail: JSON.stringify({ findings, claims, explanation, model, cost, latency_ms }),
  };
}

export type ResultRow = ReturnType<typeof toRow>;

export function toRows(judged: Judged[]): ResultRows {
  const findings = judged.flatMap(({ versionId, revisionId, groupKeys = [] }) =>
    groupKeys.map((finding) => ({ ...finding, version_id: versionId, revision_id: revisionId })),
  );
  return { results: JSON.stringify(judged.map(toRow)), findings: JSON.stringify(findings) };
}

export function toResult({
  verdict,
  score,
  detail,
}: Pick<ResultRow, 'verdict' | 'score' | 'detail'>): Result {
  return { verdict, score, ...(JSON.parse(detail) as Omit<Result, 'verdict' | 'score'>) };
}
