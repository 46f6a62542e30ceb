import { z } from 'zod';
import { chatRecordSchema, recordSchema } from '../../core/interaction.js';
import type { CheckResult } from '../../core/public.js';
import { checkedSchema, claimSchema, VERDICTS } from '../../core/result.js';
import { route } from '../../platform/http/api-route.js';
import { withBody } from '../../platform/http/bodies.js';
import { checkUpload } from './check-upload.js';

const draft = z
  .string()
  .optional()
  .describe("The answer about to be sent, judged as the assistant's next message");

const replySchema = checkedSchema.extend({
  claims: z.array(
    claimSchema.extend({
      status: z.enum(['done', 'pending', 'failed', 'unknown']).optional(),
      reference: z.string().optional().describe('What the system gave for following up a pending action'),
      say: z.string().optional().describe('A truthful sentence to say in place of the claim'),
    }),
  ),
  answer: z
    .object({ event: z.int(), verdict: z.enum(VERDICTS) })
    .nullable()
    .describe("About the assistant's last message alone"),
}) satisfies z.ZodType<CheckResult>;

export const checkRoutes = [
  route({
    id: 'check',
    method: 'post',
    need: 'ingest',
    path: '/check',
    summary: 'Judge one record, and a draft of its next answer, without storing them.',
    input: z.object({
      detector: z.string().optional().describe('By default, the live version of completion'),
    }),
    body: {
      'application/json': z.union([recordSchema.extend({ draft }), chatRecordSchema.extend({ draft })]),
    },
    reply: replySchema,
    handle: (scope, { detector }, request) =>
      withBody(request, (upload) => checkUpload(scope, upload, detector)),
  }),
];
