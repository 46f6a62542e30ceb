import { z } from 'zod';
import { erasureSummarySchema } from '../../core/privacy.js';
import { route } from '../../platform/http/api-route.js';
import { eraseInteractions } from './erasure.js';

export const erasureRoutes = [
  route({
    id: 'eraseInteraction',
    method: 'post',
    need: 'manage',
    path: '/interactions/:id/erase',
    summary:
      'Remove the content, raw spans, receipts, quotes and notes of an interaction permanently. Its id, verdicts and labels remain. For an id that only waiting receipts have, delete those.',
    input: z.object({ id: z.string() }),
    reply: erasureSummarySchema,
    handle: (scope, { id }) => eraseInteractions(scope, [id]),
  }),
];
