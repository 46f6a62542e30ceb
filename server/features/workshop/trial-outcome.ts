// A trial runs an edit of a rule on the labelled set before it is saved.
import type { DiffLine } from '../../core/detector.js';
import type { Question } from '../../core/guideline.js';
import type { LabelValue, Source } from '../../core/label.js';
import type { Finding, Verdict } from '../../core/result.js';
import type { ResultField } from '../../detectors/evidence/deciding-field.js';
import type { Passage } from '../evaluation/index.js';

export const CASES_PER_PAGE = 8;
/** How many labels a remote edit is tried on. */
export const DEFAULT_SAMPLE = 40;

export interface Tally {
  caught: number;
  missed: number;
  falseAlarms: number;
}

export function tally<Row extends { label: LabelValue }>(
  rows: Row[],
  verdictOf: (row: Row) => Verdict,
): Tally {
  const having = (label: string, flagged: boolean) =>
    rows.filter((row) => row.label === label && (verdictOf(row) === 'unsupported') === flagged).length;
  return {
    caught: having('unsupported', true),
    missed: having('unsupported', false),
    falseAlarms: having('supported', true),
  };
}

export interface CaseGroup {
  key: string;
  kind: 'broken' | 'fixed' | 'missed' | 'false_alarm' | 'failed';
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
  /** For each item of the evidence, the field of its result that the verdict rests on. */
  deciding: (ResultField | undefined)[];
  /** Present if the saved version or the edit is a judge that explains itself. */
  explanations?: { before?: string; after: string };
}

/** The calls that a trial still needs, `of` the answers that it takes in all. */
export interface Calls {
  /** A trial can be `done` without a few answers. */
  state: 'done' | 'open' | 'failed';
  needed: number;
  of: number;
  /** Undefined without a price. */
  cost?: number;
  /** Why calls have just failed. */
  problem?: string;
}

/** What the version in `only_if` does to the labelled set. */
export interface Kept {
  gate: string;
  labelled: number;
  settled: number;
  failures: number;
  /** The failures that it settles without a flag. */
  kept: number;
}

export type Improvement =
  | { step: 'tuning' | 'proposal' | 'held_out'; calls: Calls }
  | {
      step: 'done';
      /** The whole rule file, with the proposed prompt. */
      source: string;
      summary: string;
      diff: DiffLine[];
      /** How many the model was shown. */
      mistakes: number;
      /** The rest is about the held-out half. */
      n: number;
      before: Tally;
      after: Tally;
      fixed: number;
      broken: number;
      /** How many proposals it has measured, this one included. */
      consulted: number;
    };

/** What an edit does to the flags of `n` unlabelled interactions. */
export interface UnlabelledEffect {
  n: number;
  isSample: boolean;
  flagsBefore: number;
  /** The ids of the interactions. */
  flagged: string[];
  cleared: string[];
  examples: { interaction: string; isFlagged: boolean; quote?: string; message?: string }[];
}

/** The review queue that was just made of them. */
export interface Queued {
  queue: string;
  size: number;
  notice?: string;
}

export interface Trial {
  /** The saved version that the edit is compared with. */
  base: string;
  question: Question;
  unchanged: boolean;
  /** How many labelled interactions the edit ran on, and how many were skipped because they are erased. */
  n: number;
  erased: number;
  /** The other labelled interactions: those outside a sample, or that a remote version has not run on. */
  untried: number;
  calls?: Calls;
  kept?: Kept;
  /** Absent if nothing is edited, or if the edit is remote, so that counting would cost money. */
  unlabelled?: UnlabelledEffect;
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
