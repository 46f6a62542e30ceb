import type { Call, Gap } from '../../core/calls.js';
import type { Action, ClaimRow, Quote, Status } from '../../core/claim-row.js';
import type { Interaction } from '../../core/interaction.js';

/** A tool call, prepared for display. It describes the evidence and judges no claim. */
export interface Step extends Call {
  lookup: boolean;
  /** It did not succeed, and the same call was made again. */
  retried: boolean;
  status: Status;
  /** The state or the error as the result recorded it. */
  detail: string;
}

export interface Transcript {
  interaction: Interaction;
  steps: Step[];
  gaps: Gap[];
  /** Likely claims, without their verdicts. */
  claims: Quote[];
  /** The same claims with their evidence, in the order in which they were made. */
  rows: ClaimRow[];
  /** Every write, receipt and handoff that no row shows. */
  otherActions: Action[];
  /** No claims were looked for. */
  unhinted?: boolean;
}
