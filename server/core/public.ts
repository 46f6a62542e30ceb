// The package's public types. They import nothing, so that a user's type check needs none of our libraries.

export type Verdict = 'unsupported' | 'supported' | 'insufficient_evidence' | 'no_claim' | 'error';

/** A native record with `events`, or one with a provider's `messages`. */
export interface CheckInput {
  events?: readonly object[];
  messages?: readonly object[];
  /** The answer that is about to be sent. It is judged as the assistant's next message. */
  draft?: string;
  id?: string;
  tenant?: string;
  /** False if something may have happened that the record does not show. */
  evidence_complete?: boolean;
  [field: string]: unknown;
}

export interface CheckOptions {
  /** The text of a rule file, such as the live version's. By default, `completion` with no options. */
  rule?: string;
  /** If given, every handle must be signed with this key. */
  key?: string;
}

export interface Finding {
  reason: string;
  /** A sentence for engineers. It may name tools and other customers' records, so do not show it to the user. */
  message: string;
  /** The index of the event that holds the quote. */
  event: number | null;
  quote: string;
  /** The indexes of the events that prove it. */
  evidence: number[];
}

export interface CheckedClaim {
  event: number;
  quote: string;
  tool?: string;
  verdict: 'unsupported' | 'insufficient_evidence' | 'supported';
  /** What the record shows. This and the next two come only from rules of the kind `completion`. */
  status?: 'done' | 'pending' | 'failed' | 'unknown';
  /** What the system gave for following up a pending action. */
  reference?: string;
  /** A truthful English sentence to say in place of a claim that is not `done`. */
  say?: string;
}

export interface CheckResult {
  interaction: string;
  /** These four are about the whole conversation, exactly as Saydo would store them. */
  verdict: Verdict;
  score: number;
  findings: Finding[];
  claims: CheckedClaim[];
  /** About the assistant's last message alone, which is the draft if one was given. Null unless it ends the conversation. */
  answer: { event: number; verdict: Verdict } | null;
}

export interface HandleInput {
  delegation_id: string;
  call_id: string;
  /** The call's arguments and its result's content, exactly as they are recorded. */
  request: unknown;
  response: unknown;
  /** Whether the parent has read the result. It is not signed, so the parent can set it later. */
  consumed?: boolean;
}

export interface Handle {
  type: 'handle';
  delegation_id: string;
  call_id: string;
  fingerprint: string;
  signed_at: string;
  signature?: string;
  consumed: boolean;
}
