import { Router } from 'express';
import { z } from 'zod';
import { ImportPage, ResultsImportedPage } from '../../../../views/ingest/import-outcome-page.js';
import { ImportPreview } from '../../../../views/ingest/import-preview.js';
import { ImportsPage, Progress } from '../../../../views/ingest/imports-page.js';
import { ordinalSchema } from '../../../core/fields.js';
import { labelDefaultsSchema } from '../../../core/label.js';
import { versionName } from '../../../core/names.js';
import type { Scope } from '../../../platform/database/scope.js';
import { withFiles } from '../../../platform/http/bodies.js';
import { readFields } from '../../../platform/http/fields.js';
import { fromHtmx, handle, type PageContext } from '../../../platform/http/page.js';
import { questionNames } from '../../detection/index.js';
import { importInteractions } from '../import-interactions.js';
import { importLabels } from '../import-labels.js';
import { importScores } from '../import-scores.js';
import { findImport, listImports, pageOfImports, type Imported } from '../imports.js';
import type { Preview } from '../preview-summary.js';
import { Previewer } from '../preview.js';

/** One file has a page of its own; several show in the list. */
function showImported({ paths }: PageContext, [first, ...others]: [Imported, ...Imported[]]) {
  return { redirect: others.length ? paths.at('imports') : paths.at('imports', first.id) };
}

async function importsPage(
  scope: Scope,
  { page = 1, ...shown }: { page?: number; question?: string; preview?: Preview },
) {
  return (
    <ImportsPage
      history={await pageOfImports(scope, page)}
      questions={await questionNames(scope)}
      {...shown}
    />
  );
}

export const importPages = Router()
  .get(
    '/imports',
    handle('read', ({ scope, request }) => {
      const schema = z.object({ question: z.string().optional(), page: ordinalSchema.default(1) });
      return importsPage(scope, readFields(schema, request.query));
    }),
  )
  .get(
    '/imports/progress',
    handle('read', async ({ scope }) => (
      <Progress run={(await listImports(scope)).find(({ state }) => state === 'running')} />
    )),
  )
  .get(
    '/imports/:id',
    handle('read', async ({ scope, request }) => {
      const schema = z.object({ id: ordinalSchema, page: ordinalSchema.default(1) });
      const { id, page } = readFields(schema, { ...request.query, ...request.params });
      return <ImportPage {...await findImport(scope, id, page)} />;
    }),
  )
  .post(
    '/imports/interactions',
    handle('manage', async (context) =>
      showImported(
        context,
        await withFiles(context.request, (upload) => importInteractions(context.scope, upload)),
      ),
    ),
  )
  .post(
    '/imports/preview',
    handle('manage', async ({ scope, request }) => {
      const previewer = new Previewer(scope);
      await withFiles(request, (upload) => previewer.add(upload));
      const { preview } = previewer;
      return fromHtmx(request) ? <ImportPreview preview={preview} /> : importsPage(scope, { preview });
    }),
  )
  .post(
    '/imports/labels',
    handle('manage', async (context) => {
      const imported = await withFiles(context.request, (upload, fields) =>
        importLabels(context.scope, upload, readFields(labelDefaultsSchema, fields)),
      );
      return showImported(context, imported);
    }),
  )
  .post(
    '/imports/results',
    handle('manage', async ({ scope, request, response, paths }) => {
      const [{ version, stored, rejected }] = await withFiles(request, (upload, { name = '', question }) =>
        importScores(scope, upload, { name: name.trim(), question }),
      );
      const detector = versionName(version);
      if (!rejected.length) return { redirect: paths.evaluate(detector) };
      // This response has no URL of its own to put in the browser's history.
      response.set('HX-Push-Url', 'false');
      return <ResultsImportedPage detector={detector} stored={stored} rejected={rejected} />;
    }),
  );
