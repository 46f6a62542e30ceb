import { z } from 'zod';
import { erasureSummarySchema } from '../model/privacy.js';
import { eraseInteractions } from '../workflows/erasure.js';
import { finishPending } from '../workflows/pending.js';
import { route } from './route.js';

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
