import type { DetectorKind } from '../kind.js';

interface Wording {
  /** A question to which "supported" is the good answer. */
  prompt: string;
  yes: string;
  no: string;
  unknown: string;
  /** The reasons for `unsupported`, by the names that findings give them. */
  reasons: Record<string, string>;
  body: string;
}

export function question(wording: Wording): DetectorKind['guideline'] {
  const { prompt, yes, no, unknown, reasons, body } = wording;
  return {
    prompt,
    outcomes: { supported: yes, unsupported: no, insufficient_evidence: unknown },
    reasons: [
      ...Object.entries(reasons).map(([name, text]) => ({ name, label: 'unsupported' as const, text })),
      { name: 'no_claim', label: 'supported', text: 'Nothing to judge' },
    ],
    body: `${body}\n`,
  };
}
