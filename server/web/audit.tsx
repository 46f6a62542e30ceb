import { Router } from 'express';
import { z } from 'zod';
import { AuditPage } from '../../views/pages/audit.js';
import { readFields } from '../http/fields.js';
import { ordinalSchema } from '../model/listing.js';
import { readAudit } from '../workflows/audit.js';
import { handle } from './page.js';

const querySchema = z.object({ page: ordinalSchema.default(1), search: z.string().trim().optional() });

export const auditPage = Router().get(
  '/audit',
  handle('manage', async ({ scope, caller, request }) => {
    const query = readFields(querySchema, request.query);
    return <AuditPage {...query} {...await readAudit(scope, caller, query)} />;
  }),
);
