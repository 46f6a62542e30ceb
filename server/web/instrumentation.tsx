import { Router } from 'express';
import { GapPage, InstrumentationPage } from '../../views/pages/instrumentation.js';
import { readFields } from '../http/fields.js';
import { gapGroupSchema } from '../model/inbox.js';
import { listGaps, listWaiting } from '../workflows/monitor/instrumentation.js';
import { handle } from './page.js';

export const instrumentationPage = Router().get(
  '/instrumentation',
  handle('read', async ({ scope, request }) => {
    const { cause, ...rest } = readFields(gapGroupSchema.partial({ cause: true }), request.query);
    if (!cause) return <InstrumentationPage {...await listGaps(scope, rest.page)} />;
    const group = { cause, ...rest };
    return <GapPage group={group} {...await listWaiting(scope, group)} />;
  }),
);
