import { z } from 'zod';
import { LOCAL_REVIEWER } from '../../core/names.js';
import { route } from '../../platform/http/api-route.js';
import { readJsonBody } from '../../platform/http/bodies.js';
import { agreementSchema } from './agreement-figures.js';
import { agreementOf } from './agreement.js';
import { createQueue, extendQueue, pickedSchema, queueRequestSchema } from './new-queue.js';
import { ITEM_STATES } from './queue.js';
import { findQueue, findSubject, listProgress } from './queues.js';

const addedSchema = z.object({
  queue: z.string(),
  items: z.array(z.string()).describe('The ids that were added'),
  notice: z
    .string()
    .optional()
    .describe('How many conversations were too recent to queue, if that can be why it is short'),
});

const queueSchema = z.object({
  name: z.string(),
  question: z.string(),
  strategy: z.string(),
  detector: z.string().nullable(),
  closed: z.boolean(),
  size: z.int(),
  items: z.record(z.enum(ITEM_STATES), z.int()).describe('They add up to the size'),
});

export const queueRoutes = [
  route({
    id: 'listQueues',
    method: 'get',
    need: 'read',
    path: '/queues',
    summary: 'Every queue, newest first.',
    input: z.object({}),
    reply: z.array(queueSchema),
    async handle(scope) {
      const queues = await listProgress(scope, LOCAL_REVIEWER);
      return queues.map((queue) =>
        queueSchema.parse({
          ...queue,
          items: Object.fromEntries(ITEM_STATES.map((state) => [state, queue[state]])),
        }),
      );
    },
  }),
  route({
    id: 'createQueue',
    method: 'post',
    need: 'manage',
    path: '/queues',
    summary: 'Make a queue from a strategy, a filter, a list of ids, or the labels that need a second look.',
    input: z.object({}),
    body: { 'application/json': queueRequestSchema },
    reply: addedSchema,
    handle: async (scope, _input, request) => createQueue(scope, await readJsonBody(request)),
  }),
  route({
    id: 'extendQueue',
    method: 'post',
    need: 'manage',
    path: '/queues/:queue/items',
    summary: 'Add interactions to a picked queue. One that is in it already is left as it is.',
    input: z.object({ queue: z.string() }),
    body: { 'application/json': pickedSchema.omit({ question: true }) },
    reply: addedSchema,
    async handle(scope, { queue }, request) {
      const wanted = await readJsonBody(request);
      return extendQueue(scope, await findQueue(scope, queue), wanted);
    },
  }),
  route({
    id: 'agreement',
    method: 'get',
    need: 'read',
    path: '/agreement',
    summary: 'How far reviewers agree on a question, or within one queue.',
    input: z.object({ question: z.string().optional(), queue: z.string().optional() }),
    reply: agreementSchema,
    async handle(scope, wanted) {
      const { question, queue } = await findSubject(scope, wanted);
      return agreementOf(scope, question, queue);
    },
  }),
];
