// Everything that a comparison of two releases is computed from. It is plain JSON, so that a report can hold it. It has
// no words of any conversation: an intent or a task is named by an interaction that has it.
import type { Sample, Scored } from '../evaluation/index.js';

export interface Reference {
  interaction: string;
  revision: number;
}

export type Both<T> = [a: T, b: T];

export interface ReleasePart {
  release: string;
  /** Its interactions. Those that the detector has not judged are in no other count. */
  n: number;
  judged: number;
  with_claim: number;
  claims: number;
  undecided_claims: number;
  /** The flagged interactions, by the reason of their first finding. */
  flags: { reason: string | null; count: number }[];
  /** Its labelled interactions. `intent` is a place in `intents`. */
  rows: (Scored & { intent: number })[];
  frame: Sample['frame'];
}

export interface IntentGroup {
  /** Null for the group of all the rarer intents, and of interactions without one. */
  of: Reference | null;
  counts: Both<{ n: number; flagged: number }>;
}

/** A task's runs that have an outcome: their label, or without one their verdict. */
export interface Runs {
  n: number;
  failed: number;
  labelled: number;
}

export interface ReleaseSample {
  question: string;
  detector: string;
  draws: Sample['draws'];
  releases: Both<ReleasePart>;
  intents: IntentGroup[];
  /** The tasks that both releases ran. */
  pairs: { attribute: string; tasks: { of: Both<Reference>; runs: Both<Runs> }[]; unpaired: number } | null;
}

export function both<T, Made>([a, b]: Both<T>, make: (one: T, index: 0 | 1) => Made): Both<Made> {
  return [make(a, 0), make(b, 1)];
}
