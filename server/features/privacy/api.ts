import { z } from 'zod';
import { erasureSummarySchema } from '../../core/privacy.js';
import { eraseInteractions } from './erasure.js';
import { finishPending } from '../ingest/telemetry/rebuild-traces.js';
import { route } from '../../platform/http/api-route.js';

export const erasureRoutes = [
  route({
    id: 'eraseInteraction',
    method: 'post',
    need: 'manage',
    path: '/interactions/:id/erase',
    summary:
      'Remove the content, raw spans, receipts, quotes and notes of an interaction for good. Its id, verdicts and labels remain.',
    input: z.object({ id: z.string() }),
    reply: erasureSummarySchema,
    async handle(scope, { id }) {
      await finishPending(scope);
      return eraseInteractions(scope, [id]);
    },
  }),
];
