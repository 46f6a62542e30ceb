// What a reviewer is shown of an interaction. All of it is read from the record, and none of it from a verdict.
import type { Call, Gap } from '../../core/calls.js';
import type { Interaction } from '../../core/interaction.js';

/** A value on one line. Plain text has no `name`. */
export interface Field {
  name?: string;
  value: string;
}

/** An entry added to a list has no `before`, and one removed has no `after`. A new field's `before` is empty. */
export interface Change {
  field: string;
  before?: string;
  after?: string;
}

/** One result of an action. */
export interface Report {
  event: number;
  /** How it went, in the record's own words. Absent if the record has no field for that. */
  state?: string;
  /** The states, errors and messages, however deeply they are nested. Each is named by its path. */
  outcome: Field[];
  /** As many of the other fields as fit. */
  details: Field[];
  /** For a result too long to show whole: what changed since the same record was last seen. */
  changes?: Change[];
}

/** A call, receipt or handoff. */
export interface Action {
  event: number;
  name: string;
  asked: Field[];
  reports: Report[];
  call?: Call;
  /** `brief` is cut to two lines. Only lookups, and calls that the next repeats, are `folded` away. */
  size: 'full' | 'brief' | 'folded';
}

/** A message of the agent, cut down to its main sentences if it is long. */
export interface Passage {
  event: number;
  text: string;
  /** Exact parts of the message that are worded like claims. */
  quotes: string[];
  /** The claims that the application stated for it. */
  stated: string[];
}

/** What the agent said, and every action since it last said something. The last row may have only actions. */
export interface Row {
  said: Passage[];
  done: Action[];
}

export interface Transcript {
  interaction: Interaction;
  actions: Action[];
  rows: Row[];
  gaps: Gap[];
}
