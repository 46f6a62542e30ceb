import { z } from 'zod';

/** From worst to best: a result's verdict is the first of these that one of its claims has. */
export const CLAIM_VERDICTS = ['unsupported', 'insufficient_evidence', 'supported'] as const;
export const VERDICTS = ['unsupported', 'supported', 'insufficient_evidence', 'no_claim', 'error'] as const;

const findingSchema = z.object({
  reason: z.string(),
  message: z.string().describe('A sentence for people'),
  event: z.int().nullable().describe('Index of the event that holds the quote'),
  quote: z.string(),
  evidence: z.array(z.int()).describe('Indexes of the events that prove the finding'),
});

export const claimSchema = z.object({
  event: z.int(),
  quote: z.string(),
  tool: z.string().optional(),
  verdict: z.enum(CLAIM_VERDICTS),
});

/** What a remote or outside judge adds to its verdict. */
export const judgeDetailsSchema = z
  .object({ explanation: z.string(), model: z.string(), cost: z.number(), latency_ms: z.number() })
  .partial();

/** What one detector version says about one revision. */
export const resultSchema = z.object({
  verdict: z.enum(VERDICTS),
  score: z.number().min(0).max(1),
  findings: z.array(findingSchema),
  claims: z.array(claimSchema),
});

export const checkedSchema = z.object({ interaction: z.string(), ...resultSchema.shape });

export type Verdict = (typeof VERDICTS)[number];
export type Finding = z.infer<typeof findingSchema>;
export type Claim = z.infer<typeof claimSchema>;
export type JudgeDetails = z.infer<typeof judgeDetailsSchema>;
export type Result = z.infer<typeof resultSchema> & JudgeDetails;
export type Checked = z.infer<typeof checkedSchema>;

/** How many of the findings are flags. They come first, and the rest say why a claim is undecided. */
export function flagCount({ verdict, claims, findings }: Result): number {
  const having = (wanted: Verdict) => claims.filter((claim) => claim.verdict === wanted).length;
  return verdict === 'unsupported' && !having('insufficient_evidence')
    ? findings.length
    : having('unsupported');
}

/** Whether a remote or outside judge has said more than a verdict. */
export function isExplained(result?: JudgeDetails): boolean {
  return Boolean(result?.explanation || result?.model);
}

/** A judge's own explanation, or else the findings' messages. */
export function explanationOf({ explanation, findings }: Pick<Result, 'explanation' | 'findings'>): string {
  return explanation ?? findings.map(({ message }) => message).join(' ');
}

/** The verdict if the score decides. An abstention never flags. */
export function verdictAt(
  { verdict, score }: Pick<Result, 'verdict' | 'score'>,
  threshold?: number,
): Verdict {
  if (threshold === undefined || verdict === 'error' || verdict === 'insufficient_evidence') return verdict;
  if (score >= threshold) return 'unsupported';
  return verdict === 'unsupported' ? 'supported' : verdict;
}
