import { Router } from 'express';
import { z } from 'zod';
import { AuditPage } from '../../../../views/accounts/audit-page.js';
import { ordinalSchema } from '../../../core/fields.js';
import { readAudit } from '../../../platform/audit.js';
import { readFields } from '../../../platform/http/fields.js';
import { handle } from '../../../platform/http/page.js';

const querySchema = z.object({ page: ordinalSchema.default(1), search: z.string().trim().optional() });

export const auditPage = Router().get(
  '/audit',
  handle('manage', async ({ scope, caller, request }) => {
    const query = readFields(querySchema, request.query);
    return <AuditPage {...query} {...await readAudit(scope, caller, query)} />;
  }),
);
