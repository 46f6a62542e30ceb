// What a reviewer is shown of claims and actions. Nothing here holds a verdict or a score.

export type Status = 'ok' | 'failed' | 'pending' | 'unknown' | 'missing';

/** One word on how an action went. A job that was followed has several. */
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

/** A call, receipt or handoff, or several that went the same way. */
export interface Action {
  events: [number, ...number[]];
  source: 'call' | 'receipt' | 'handoff';
  name: string;
  /** What it was asked to do, on one line. */
  asked: string;
  /** Whom or what it was aimed at, which tells a retry from another deed with the same tool. */
  target: string[];
  reports: [Report, ...Report[]];
  /** Since the same record was last seen. Absent when there is nothing to compare it with. */
  changes?: Change[];
}

/** A value on record, and the field that holds it. */
export interface Recorded {
  value: string;
  where: string;
}

/** A value that the agent stated, beside what is on record in its place. */
export interface Value {
  /** What it is, such as "Total cost" or "Date". */
  name: string;
  said: string;
  recorded: Recorded[];
  /** The record has this very value, and no more needs saying about it. */
  same: boolean;
}

export interface Quote {
  event: number;
  /** An exact part of the event's text. */
  quote: string;
  /** The sentence that it stands in. */
  sentence?: string;
}

/** One claimed action with the evidence that bears on it. */
export interface ClaimRow {
  /** Every time that it was said while the evidence stood the same. */
  quotes: [Quote, ...Quote[]];
  /** For a claim that the application stated, what it stated. */
  stated?: string;
  /** The attempts at it before the claim, oldest first. */
  attempts: Action[];
  /** The attempts are only the closest that there are: none goes by the name of the claimed action. */
  indirect: boolean;
  values: Value[];
  /** The calls before the claim. */
  lookups: number;
  writes: number;
  /** A call for this action that came only after the claim. */
  later?: number;
}
