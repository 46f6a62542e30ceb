import { z } from 'zod';
import { route } from '../../platform/http/api-route.js';
import { alertStatusSchema } from './alert.js';
import { alertStatuses } from './states.js';

export const alertRoutes = [
  route({
    id: 'listAlerts',
    method: 'get',
    need: 'read',
    path: '/alerts',
    summary: 'The state of both alerts of each detector that is watched.',
    input: z.object({}),
    reply: z.array(alertStatusSchema),
    handle: alertStatuses,
  }),
];
