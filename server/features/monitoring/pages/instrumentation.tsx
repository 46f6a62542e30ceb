import { Router } from 'express';
import { GapPage, InstrumentationPage } from '../../../../views/monitoring/instrumentation-page.js';
import { readFields } from '../../../platform/http/fields.js';
import { handle } from '../../../platform/http/page.js';
import { gapGroupSchema } from '../inbox-filter.js';
import { listGaps, listGapItems } from '../instrumentation.js';

export const instrumentationPage = Router().get(
  '/instrumentation',
  handle('read', async ({ scope, request }) => {
    const { cause, ...rest } = readFields(gapGroupSchema.partial({ cause: true }), request.query);
    if (!cause) return <InstrumentationPage {...await listGaps(scope, rest.page)} />;
    const group = { cause, ...rest };
    return <GapPage group={group} {...await listGapItems(scope, group)} />;
  }),
);
