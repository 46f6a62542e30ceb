import { z } from 'zod';
import { ordinalSchema } from '../../core/fields.js';
import { chatRecordSchema, recordSchema } from '../../core/interaction.js';
import { labelRecordSchema } from '../../core/label.js';
import { versionName } from '../../core/names.js';
import { resultSchema } from '../../core/result.js';
import { importSummarySchema } from '../../importers/upload.js';
import { route } from '../../platform/http/api-route.js';
import { withBody } from '../../platform/http/bodies.js';
import { importInteractions } from '../ingest/index.js';
import { toRecord } from '../labels/index.js';
import { filterSchema, listingSchema } from './filter.js';
import { inspectInteraction } from './inspect.js';
import { listInteractions } from './listing.js';

const anyRecord = z.union([recordSchema, chatRecordSchema]);

export const interactionRoutes = [
  route({
    id: 'importInteractions',
    method: 'post',
    need: 'ingest',
    path: '/interactions',
    summary: 'Import interactions. Good records are stored even when others are rejected.',
    input: z.object({}),
    body: { 'application/json': z.array(anyRecord), 'application/x-ndjson': z.string() },
    reply: importSummarySchema,
    handle: (scope, _input, request) =>
      withBody(request, async (upload) => (await importInteractions(scope, upload)).summary),
  }),
  route({
    id: 'listInteractions',
    method: 'get',
    need: 'read',
    path: '/interactions',
    summary: 'Search and filter interactions, newest first.',
    input: filterSchema,
    reply: listingSchema,
    handle: listInteractions,
  }),
  route({
    id: 'getInteraction',
    method: 'get',
    need: 'read',
    path: '/interactions/:id',
    summary:
      "One revision of an interaction, with the live and newest versions' results and every label ever given.",
    input: z.object({ id: z.string(), revision: ordinalSchema.optional() }),
    reply: z.object({
      record: recordSchema,
      revision: z.int(),
      current_revision: z.int(),
      results: z.array(z.object({ detector: z.string(), ...resultSchema.shape })),
      labels: z.array(labelRecordSchema),
    }),
    async handle(scope, input) {
      const { revision, results, labels } = await inspectInteraction(scope, input.id, input);
      return {
        record: revision.interaction,
        revision: revision.number,
        current_revision: revision.current,
        results: results.map(({ version, result }) => ({ detector: versionName(version), ...result })),
        labels: labels.map(toRecord),
      };
    },
  }),
];
