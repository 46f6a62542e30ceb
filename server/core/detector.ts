import type { Evaluation } from '../features/evaluation/evaluation.js';

export const SEVERITIES = ['low', 'medium', 'high'] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface Version {
  id: number;
  name: string;
  number: number;
  question: string;
  questionId: number;
  live: boolean;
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

export interface Measured {
  version: Version;
  evaluation: Evaluation;
}

export interface Coverage {
  version: Version;
  runnable: boolean;
  /** Why workers are computing its results, if they are. Only a run on request can be cancelled. */
  running?: 'on request' | 'on arrivals';
  judged: number;
  total: number;
}

/** With steady traffic the last few arrivals are always waiting, and a page must not keep reloading for them. */
export function isCaughtUp({ running, judged, total }: Coverage): boolean {
  return total - judged <= (running === 'on arrivals' ? total / 100 : 0);
}
