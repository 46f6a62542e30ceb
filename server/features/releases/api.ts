import { route } from '../../platform/http/api-route.js';
import { compareReleases, releaseRequestSchema } from './compare.js';
import { releaseVerdictSchema } from './comparison.js';

export const releaseRoutes = [
  route({
    id: 'compareReleases',
    method: 'get',
    need: 'read',
    path: '/releases/compare',
    summary: 'Say whether a release of the agent fails more or less often than another.',
    input: releaseRequestSchema,
    reply: releaseVerdictSchema,
    handle: async (scope, input) => (await compareReleases(scope, input)).verdict,
  }),
];
