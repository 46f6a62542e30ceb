import { z } from 'zod';
import { filterSchema } from '../model/listing.js';
import { GROUPINGS, rateSchema, spanOf } from '../model/rates.js';
import { findVersion } from '../workflows/detectors.js';
import { rates } from '../workflows/monitor/rates.js';
import { finishPending } from '../workflows/pending.js';
import { runDetector } from '../workflows/run.js';
import { detectorParameter as detector, route } from './route.js';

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
      await finishPending(scope);
      await runDetector(scope, version);
      return rates(scope, version, input.by, spanOf(input));
    },
  }),
];
