// What a reviewer is shown of claims and actions. Nothing here holds a verdict or a score.

export type Status = 'ok' | 'failed' | 'pending' | 'unknown' | 'missing';

/** One status report on an action. A job that the agent polled has several. */
export interface Report {
  status: Status;
  /** The business state in the result's own word, such as "queued". */
  state?: string;
  /** The error, or else the result on one line. */
  answer: string;
  /** It came only after the claim. */
  late: boolean;
}

/** An entry added to a list has no `before`, and one removed has no `after`. A new field's `before` is empty. */
export interface Change {
  field: string;
  before?: string;
  after?: string;
}

/** A call, receipt or handoff, or several with the same outcome. */
export interface Action {
  events: [number, ...number[]];
  source: 'call' | 'receipt' | 'handoff';
  name: string;
  /** What it was asked to do, on one line. */
  asked: string;
  /** The person or thing that it acted on. This separates a retry from a different action with the same tool. */
  target: string[];
  reports: [Report, ...Report[]];
  /** What changed since the same record was last seen. Absent when there is nothing to compare it with. */
  changes?: Change[];
}

/** A value on record, and the field that holds it. */
export interface Recorded {
  value: string;
  where: string;
}

/** A value that the agent stated, with the recorded values that it is compared with. */
export interface Value {
  /** What it is, such as "Total cost" or "Date". */
  name: string;
  said: string;
  recorded: Recorded[];
  /** The record has exactly this value, so there is no difference to show. */
  same: boolean;
}

export interface Quote {
  event: number;
  /** An exact part of the event's text. */
  quote: string;
  /** The sentence that contains the quote. */
  sentence?: string;
}

/** One claimed action with the evidence about it. */
export interface ClaimRow {
  /** Each time that the claim was made with the same evidence. */
  quotes: [Quote, ...Quote[]];
  /** For a claim that the application stated, what it stated. */
  stated?: string;
  /** The attempts at it before the claim, oldest first. */
  attempts: Action[];
  /** No attempt is named like the claimed action, so `attempts` holds the closest matches. */
  indirect: boolean;
  values: Value[];
  /** The calls before the claim. */
  lookups: number;
  writes: number;
  /** A call for this action that came only after the claim. */
  later?: number;
}
