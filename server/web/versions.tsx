import { Router } from 'express';
import { z } from 'zod';
import { VersionsPage } from '../../views/pages/versions.js';
import { readFields } from '../http/fields.js';
import { DEFAULT_QUESTION } from '../model/names.js';
import { measureVersions } from '../workflows/versions.js';
import { handle } from './page.js';

const querySchema = z.object({ question: z.string().default(DEFAULT_QUESTION) });

export const versionsPage = Router().get(
  '/versions',
  handle('read', async ({ scope, request }) => {
    const { question } = readFields(querySchema, request.query);
    return <VersionsPage question={question} {...await measureVersions(scope, question)} />;
  }),
);
