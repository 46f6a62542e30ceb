import { z } from 'zod';
import { importSummarySchema } from '../../../importers/upload.js';
import { route } from '../../../platform/http/api-route.js';
import { withBody } from '../../../platform/http/bodies.js';
import { importReceipts } from '../receipts/import-receipts.js';

const receiptSchema = z.object({
  interaction: z
    .string()
    .optional()
    .describe('The conversation. If absent, the conversation is found by id.'),
  id: z.string().optional().describe('The id that a tool returned for the action'),
  action: z.string(),
  entity: z.string(),
  state: z.string(),
  tenant: z.string().optional(),
  amount: z.union([z.number(), z.string()]).optional(),
  at: z.string().optional().describe('An ISO 8601 time'),
});

export const receiptRoutes = [
  route({
    id: 'importReceipts',
    method: 'post',
    need: 'ingest',
    path: '/receipts',
    summary: 'Import receipts from the business system, before or after their conversations.',
    input: z.object({}),
    body: {
      'application/json': z.union([receiptSchema, z.array(receiptSchema)]),
      'application/x-ndjson': z.string(),
      'text/csv': z.string(),
    },
    reply: importSummarySchema,
    handle: (scope, _input, request) =>
      withBody(request, async (upload) => (await importReceipts(scope, upload)).summary),
  }),
];
