// A trial runs an edit of a rule on the labelled set before it is saved.
import type { Question } from '../../core/guideline.js';
import type { LabelValue, Source } from '../../core/label.js';
import type { Finding, Verdict } from '../../core/result.js';
import type { Passage } from '../evaluation/index.js';

export const CASES_PER_PAGE = 8;

export interface Tally {
  caught: number;
  missed: number;
  falseAlarms: number;
}

export interface CaseGroup {
  key: string;
  kind: 'broken' | 'fixed' | 'missed' | 'false_alarm';
  /** For a miss the reviewer's reason, for a false alarm the detector's. */
  reason?: string;
  tool?: string;
  total: number;
}

/** Who gave the label in force. This decides what a correction does to it. */
export interface LabelAuthors {
  adjudicated: boolean;
  source: Source;
  /** The reviewers who gave it, except the current user. */
  others: string[];
}

/** A labelled interaction, with enough detail to tell whether the label or the verdict is right. */
export interface Case extends Passage {
  interaction: string;
  revision: number;
  label: LabelValue;
  reason: string | null;
  note: string | null;
  authors: LabelAuthors;
  before: Verdict;
  after: Verdict;
  /** The edit's finding, or else the saved version's finding that the edit drops. */
  finding?: Finding & { dropped: boolean };
}

export interface Trial {
  /** The saved version that the edit is compared with. */
  base: string;
  question: Question;
  unchanged: boolean;
  /** How many labelled interactions the edit ran on, and how many were skipped because they are erased. */
  n: number;
  erased: number;
  before: Tally;
  after: Tally;
  groups: CaseGroup[];
  /** `asked` is false if the group was shown by default. The next trial may then show another. */
  shown?: { group: CaseGroup; asked: boolean; page: number; pages: number; cases: Case[] };
}

/** A label that was just given in the workshop, and what is in force now. */
export interface Correction {
  id: number;
  interaction: string;
  given: LabelValue;
  outcome: 'in_force' | 'disputed' | 'outranked';
}
