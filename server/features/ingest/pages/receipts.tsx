import { Router } from 'express';
import { z } from 'zod';
import { ReceiptsPage } from '../../../../views/ingest/receipts-page.js';
import { numberFromText, ordinalSchema } from '../../../core/fields.js';
import { withFiles } from '../../../platform/http/bodies.js';
import { readFields } from '../../../platform/http/fields.js';
import { handle } from '../../../platform/http/page.js';
import { deleteWaitingReceipt } from '../../privacy/index.js';
import { importReceipts, listReceipts } from '../receipts/import-receipts.js';

export const receiptPages = Router()
  .get(
    '/receipts',
    handle('read', async ({ scope, request }) => {
      const { page } = readFields(z.object({ page: ordinalSchema.default(1) }), request.query);
      return <ReceiptsPage {...await listReceipts(scope, page)} />;
    }),
  )
  .post(
    '/receipts/delete',
    handle('manage', async ({ scope, request, paths }) => {
      const { id } = readFields(z.object({ id: numberFromText(z.int().min(1)) }), request.body);
      await deleteWaitingReceipt(scope, id);
      return { redirect: paths.at('receipts') };
    }),
  )
  .post(
    '/imports/receipts',
    handle('manage', async ({ scope, request, paths }) => {
      const [{ id }] = await withFiles(request, (upload) => importReceipts(scope, upload));
      return { redirect: paths.at('imports', id) };
    }),
  );
