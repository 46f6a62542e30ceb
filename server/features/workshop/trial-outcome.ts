// A draft of a rule, tried on the labelled set before it is saved.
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

/** Whose label is in force, which decides what a correction does to it. */
export interface LabelAuthors {
  adjudicated: boolean;
  source: Source;
  /** Those behind it, apart from the person who is looking. */
  others: string[];
}

/** A labelled interaction, with enough of it to tell who is right. */
export interface Case extends Passage {
  interaction: string;
  revision: number;
  label: LabelValue;
  reason: string | null;
  note: string | null;
  authors: LabelAuthors;
  before: Verdict;
  after: Verdict;
  /** The draft's, or else the one that it no longer makes. */
  finding?: Finding & { dropped: boolean };
}

export interface Trial {
  /** The saved version that the draft is held against. */
  base: string;
  question: Question;
  unchanged: boolean;
  /** Labelled interactions that the draft ran on, and those that it could not because they are erased. */
  n: number;
  erased: number;
  before: Tally;
  after: Tally;
  groups: CaseGroup[];
  /** `asked` is false when the group is only the first, so that the next draft may show another. */
  shown?: { group: CaseGroup; asked: boolean; page: number; pages: number; cases: Case[] };
}

/** A label that was just given in the workshop, and what is in force now. */
export interface Correction {
  id: number;
  interaction: string;
  given: LabelValue;
  outcome: 'in_force' | 'disputed' | 'outranked';
}
