import { z } from 'zod';
import { shareSchema } from '../../core/fields.js';
import { detectorParameter as detector, route } from '../../platform/http/api-route.js';
import { findVersion } from '../detection/index.js';
import { compare, evaluate } from './evaluate.js';
import { BASES, comparisonSchema, evaluationSchema, missCostSchema } from './evaluation.js';

export const evaluationRoutes = [
  route({
    id: 'evaluate',
    method: 'get',
    need: 'read',
    path: '/evaluations/:detector',
    summary: 'Measure a version against the labels in force.',
    input: z.object({
      detector,
      threshold: shareSchema.optional(),
      min_precision: shareSchema.optional(),
      miss_cost: missCostSchema.optional(),
      basis: z
        .enum(BASES)
        .optional()
        .describe('What leads, and what thresholds rest on; they use labelled by default'),
    }),
    reply: evaluationSchema,
    handle: async (scope, { min_precision, miss_cost, ...input }) =>
      (
        await evaluate(scope, await findVersion(scope, input.detector), {
          ...input,
          minPrecision: min_precision,
          missCost: miss_cost,
        })
      ).evaluation,
  }),
  route({
    id: 'compare',
    method: 'get',
    need: 'read',
    path: '/comparisons/:a/:b',
    summary: 'Measure two versions against the same labels.',
    input: z.object({
      a: detector,
      b: detector,
      basis: z.enum(BASES).optional().describe('By default the population, if it covers the disagreements'),
    }),
    reply: comparisonSchema,
    handle: async (scope, { a, b, basis }) =>
      (await compare(scope, await findVersion(scope, a), await findVersion(scope, b), { basis })).comparison,
  }),
];
