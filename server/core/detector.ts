export const SEVERITIES = ['low', 'medium', 'high'] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface Version {
  id: number;
  name: string;
  number: number;
  question: string;
  questionId: number;
  live: boolean;
  /** Its detector has rules, but none of its versions is live: it was switched off, or is remote and not promoted. */
  off: boolean;
  /** The next three are null for an outside detector, which has results only. */
  kind: string | null;
  logicRevision: number | null;
  source: string | null;
  hash: string;
  description: string;
  createdAt: Date;
}

/** Whether it calls a service, which may cost money and sends conversations there. */
export function isRemote({ kind }: Pick<Version, 'kind'>): boolean {
  return kind === 'llm' || kind === 'http';
}

/** Whether it has a rule file that runs here, so that edits can be tried for free. */
export function hasLocalRule(version: Pick<Version, 'kind' | 'source'>): boolean {
  return version.source !== null && !isRemote(version);
}

/** One line of the difference between two rule files. */
export interface DiffLine {
  change: 'added' | 'removed' | 'kept';
  text: string;
}
