import { z } from 'zod';
import { detectorParameter as detector, route } from '../../../platform/http/api-route.js';
import { findVersion, GROUPINGS, rateSchema, runDetector, spanOf } from '../../detection/index.js';
import { rebuildTraces } from '../../ingest/index.js';
import { filterSchema } from '../../interactions/index.js';
import { rates } from '../rates.js';

const { from, to } = filterSchema.shape;

export const rateRoutes = [
  route({
    id: 'rates',
    method: 'get',
    need: 'read',
    path: '/rates/:detector',
    summary: 'The share of claims that a version flags, and the share that it can decide.',
    input: z.object({ detector, by: z.enum(GROUPINGS).optional(), from, to }),
    reply: z.array(rateSchema),
    async handle(scope, input) {
      const version = await findVersion(scope, input.detector);
      await rebuildTraces(scope);
      await runDetector(scope, version);
      return rates(scope, version, input.by, spanOf(input));
    },
  }),
];
