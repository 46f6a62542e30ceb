import type { z } from 'zod';
import type { Severity } from '../core/detector.js';
import type { Guideline } from '../core/guideline.js';
import type { Interaction } from '../core/interaction.js';
import type { Claim, Finding } from '../core/result.js';

/** One thing that a detector judged: a claim, or for other questions a call, a handoff or the like. */
export interface Judgement extends Claim {
  /** How sure the detector is that the claim is unsupported: 0.5 or more exactly when it says so. */
  score: number;
  /** Why the claim is unsupported or undecided. A supported claim may have one too, as a doubt. */
  finding?: Pick<Finding, 'reason' | 'message' | 'evidence'>;
}

/** Built-in logic that a rule file configures. Pure: no clock, no randomness, no change to its input. */
export interface DetectorKind<Options = unknown> {
  kind: string;
  /** Raise it whenever any interaction could get another result, so that stored results stay true. */
  revision: number;
  /** What it flags, in one sentence for people. */
  description: string;
  /** How much a flag weighs in the trust score, unless the rule file says otherwise. */
  severity: Severity;
  /** How reviewers are first asked the question that its verdicts answer. */
  guideline: Omit<Guideline, 'number'>;
  /** True if it means nothing without a user's options. Every other kind is a detector in each project. */
  needsOptions?: boolean;
  /** The rule file's `options`. */
  options: z.ZodType<Options>;
  /** Does the work that is the same for every interaction, such as compiling patterns. */
  prepare(options: Options): (interaction: Interaction) => Judgement[];
}
