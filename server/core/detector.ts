export const SEVERITIES = ['low', 'medium', 'high'] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface Version {
  id: number;
  name: string;
  number: number;
  question: string;
  questionId: number;
  live: boolean;
  /** Its detector is switched off: it has rules, but none of its versions is live. */
  off: boolean;
  /** The next three are null for an outside detector, which has results only. */
  kind: string | null;
  logicRevision: number | null;
  source: string | null;
  hash: string;
  description: string;
  createdAt: Date;
}

/** One line of the difference between two rule files. */
export interface DiffLine {
  change: 'added' | 'removed' | 'kept';
  text: string;
}
