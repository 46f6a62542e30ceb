import type { LabelValue } from './label.js';

/** One version of how a question is asked and answered. */
export interface Guideline {
  number: number;
  prompt: string;
  /** Markdown. */
  body: string;
  /** Each outcome in plain words. */
  outcomes: Record<LabelValue, string>;
  reasons: { name: string; label: LabelValue; text: string }[];
  /** Whether reviewers may say what kind of failure a failed task was. */
  asks_kind?: boolean;
}

export interface Question {
  id: number;
  name: string;
  /** Whether disputes are shown without the reviewers' names. */
  anonymous: boolean;
  /** The newest version. */
  guideline: Guideline;
}
