import { Router } from 'express';
import { z } from 'zod';
import { ImportPage, ResultsImportedPage } from '../../../../views/ingest/import-outcome-page.js';
import { ImportPreview } from '../../../../views/ingest/import-preview.js';
import { ImportsPage, Progress } from '../../../../views/ingest/imports-page.js';
import { ordinalSchema } from '../../../core/fields.js';
import { labelDefaultsSchema } from '../../../core/label.js';
import { versionName } from '../../../core/names.js';
import type { Upload } from '../../../importers/upload.js';
import type { Scope } from '../../../platform/database/scope.js';
import { withFiles } from '../../../platform/http/bodies.js';
import { readFields } from '../../../platform/http/fields.js';
import { fromHtmx, handle, type PageContext } from '../../../platform/http/page.js';
import { questionNames } from '../../detection/index.js';
import { importInteractions } from '../import-interactions.js';
import { importLabels } from '../import-labels.js';
import { AppendOffer, importScores } from '../import-scores.js';
import { importStopped } from '../import-stopped.js';
import {
  addSummary,
  emptySummary,
  findImport,
  listImports,
  pageOfImports,
  type Imported,
} from '../imports.js';
import type { Preview } from '../preview-summary.js';
import { Previewer } from '../preview.js';

/** Imports the form's files. If one fails, the error also counts the records of those before it. */
async function importEach(
  { request }: PageContext,
  load: (upload: Upload, fields: Record<string, string>) => Promise<Imported>,
) {
  const total = emptySummary();
  return withFiles(request, async (upload, fields) => {
    const imported = await load(upload, fields).catch((error: unknown) =>
      Promise.reject(importStopped(error, total)),
    );
    addSummary(total, imported.summary);
    return imported;
  });
}

/** One file has a page of its own; several show in the list. */
function showImported({ paths }: PageContext, [first, ...others]: [Imported, ...Imported[]]) {
  return { redirect: others.length ? paths.at('imports') : paths.at('imports', first.id) };
}

async function importsPage(
  scope: Scope,
  { page = 1, ...shown }: { page?: number; question?: string; preview?: Preview; offer?: AppendOffer },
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
      showImported(context, await importEach(context, (upload) => importInteractions(context.scope, upload))),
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
      const imported = await importEach(context, (upload, fields) =>
        importLabels(context.scope, upload, readFields(labelDefaultsSchema, fields)),
      );
      return showImported(context, imported);
    }),
  )
  .post(
    '/imports/results',
    handle('manage', async ({ scope, request, response, paths }) => {
      const { append } = readFields(z.object({ append: z.stringbool().optional() }), request.query);
      const imported = await withFiles(request, (upload, { name = '', question }) =>
        importScores(scope, upload, { name: name.trim(), question, append, askFirst: append === undefined }),
      ).catch((error: unknown) => (error instanceof AppendOffer ? error : Promise.reject(error)));
      if (imported instanceof AppendOffer) {
        // Only the offer is swapped in, so that the chosen file stays in the form.
        response.set({
          'HX-Retarget': '#append-offer',
          'HX-Reselect': '#append-offer',
          'HX-Reswap': 'outerHTML',
          'HX-Push-Url': 'false',
        });
        return importsPage(scope, { offer: imported, question: imported.version.question });
      }
      const [{ version, ...outcome }] = imported;
      const detector = versionName(version);
      if (!outcome.rejected.length && !outcome.warnings.length) return { redirect: paths.evaluate(detector) };
      // This response has no URL of its own to put in the browser's history.
      response.set('HX-Push-Url', 'false');
      return <ResultsImportedPage detector={detector} {...outcome} />;
    }),
  );
