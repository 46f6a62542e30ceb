import { Router } from 'express';
import { z } from 'zod';
import { ReceiptsPage } from '../../views/pages/receipts.js';
import { withFiles } from '../http/bodies.js';
import { readFields } from '../http/fields.js';
import { ordinalSchema } from '../model/listing.js';
import { importReceipts, listReceipts } from '../workflows/receipts.js';
import { handle } from './page.js';

export const receiptPages = Router()
  .get(
    '/receipts',
    handle('read', async ({ scope, request }) => {
      const { page } = readFields(z.object({ page: ordinalSchema.default(1) }), request.query);
      return <ReceiptsPage {...await listReceipts(scope, page)} />;
    }),
  )
  .post(
    '/imports/receipts',
    handle('manage', async ({ scope, request, paths }) => {
      const [{ id }] = await withFiles(request, (upload) => importReceipts(scope, upload));
      return { redirect: paths.at('imports', id) };
    }),
  );
