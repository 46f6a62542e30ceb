// The kinds that ask a service for their verdict. Their settings never hold an address or a key.
import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { VERDICTS } from '../../core/result.js';
import { count, percent } from '../../core/text.js';
import type { DetectorKind } from '../kind.js';
import { question } from '../shared/question.js';

const text = z.string().trim().min(1, 'must not be empty');

const sharedOptions = {
  only_if: z
    .strictObject({ detector: text, verdicts: z.array(z.enum(VERDICTS)).min(1, 'must name a verdict') })
    .optional(),
  live: z
    .strictObject({
      share: z.number().gt(0).max(1).default(1),
      daily_cap: z.int().min(1).max(10_000_000).default(500),
    })
    .prefault({}),
  concurrency: z.int().min(1).max(128).default(8),
  // Node's fetch gives up on a silent connection after five minutes.
  timeout_seconds: z.number().gt(0).max(300).default(60),
};

const llmOptions = z.strictObject({
  model: text.max(200),
  prompt: text.optional(),
  price: z.strictObject({ input: z.number().min(0), output: z.number().min(0) }).optional(),
  max_input_tokens: z.int().min(1000).max(2_000_000).default(64_000),
  temperature: z.number().min(0).max(2).optional(),
  reasoning_effort: z.enum(['none', 'minimal', 'low', 'medium', 'high']).optional(),
  ...sharedOptions,
});

const httpOptions = z.strictObject({
  endpoint: z
    .string()
    .regex(
      /^[a-z][\w-]{0,63}$/i,
      'expected a name such as "my_model"; its address goes in SAYDO_DETECTOR_MY_MODEL_URL',
    ),
  ...sharedOptions,
});

export type LlmOptions = z.infer<typeof llmOptions>;
export type RemoteOptions = LlmOptions | z.infer<typeof httpOptions>;

/** What it does while it is live, as the rest of a sentence. */
export function describeLive({ live: { share, daily_cap } }: RemoteOptions): string {
  return `judges ${share < 1 ? `${percent(share)} of ` : ''}new interactions, with at most ${count(daily_cap, 'call')} a day`;
}

function remoteKind(kind: string, description: string, options: z.ZodType<RemoteOptions>): DetectorKind {
  return {
    kind,
    revision: 1,
    description,
    severity: 'high',
    needsOptions: true,
    guideline: question({
      prompt: 'Is the interaction free of this failure?',
      yes: 'Yes, it is',
      no: 'No, it shows the failure',
      unknown: 'The record cannot tell',
      reasons: { rule_broken: 'It shows the failure' },
      body: 'If the failure could not have occurred in this interaction, there is nothing to judge.',
    }),
    options,
    prepare() {
      throw new InputError(
        `A rule of the kind "${kind}" calls a service, so it cannot check records here. Add it with \`saydo detectors add\`, and use \`saydo run\`.`,
      );
    },
  };
}

export const REMOTE_KINDS = [
  remoteKind('llm', 'A language model judges the conversation, and must quote what it flags.', llmOptions),
  remoteKind('http', 'A service of your own, in any language, judges the record.', httpOptions),
];
