import { z } from 'zod';
import { labelDefaultsSchema, labelRecordSchema } from '../../../core/label.js';
import { importSummarySchema } from '../../../importers/upload.js';
import { route } from '../../../platform/http/api-route.js';
import { withBody } from '../../../platform/http/bodies.js';
import { importLabels } from '../import-labels.js';

export const labelRoutes = [
  route({
    id: 'importLabels',
    method: 'post',
    need: 'manage',
    path: '/labels',
    summary: 'Import labels. The parameters apply to rows that lack these columns.',
    input: labelDefaultsSchema,
    body: {
      'application/json': z.array(labelRecordSchema.partial().required({ interaction: true, label: true })),
      'application/x-ndjson': z.string(),
      'text/csv': z.string(),
    },
    reply: importSummarySchema,
    handle: (scope, defaults, request) =>
      withBody(request, async (upload) => (await importLabels(scope, upload, defaults)).summary),
  }),
];
