import { Router } from 'express';
import { z } from 'zod';
import { VersionsPage } from '../../../../views/workshop/versions-page.js';
import { DEFAULT_QUESTION } from '../../../core/names.js';
import { readFields } from '../../../platform/http/fields.js';
import { handle } from '../../../platform/http/page.js';
import { measureVersions } from '../measure-versions.js';

const querySchema = z.object({ question: z.string().default(DEFAULT_QUESTION) });

export const versionsPage = Router().get(
  '/versions',
  handle('read', async ({ scope, request }) => {
    const { question } = readFields(querySchema, request.query);
    return <VersionsPage question={question} {...await measureVersions(scope, question)} />;
  }),
);
