// Uploads of labels and scores, in tables or in other tools' exports.
import { Router, type Request } from 'express';
import { z } from 'zod';
import { ResultsImportedPage } from '../../../../views/ingest/import-outcome-page.js';
import { RatingsImported } from '../../../../views/ingest/interactions-card.js';
import { InputError } from '../../../core/errors.js';
import { recordDefaultsSchema } from '../../../core/interaction.js';
import { labelDefaultsSchema } from '../../../core/label.js';
import { versionName } from '../../../core/names.js';
import { count } from '../../../core/text.js';
import { LABEL_TABLE } from '../../../importers/labels.js';
import { RatingFiles, type RatedTable } from '../../../importers/ratings/files.js';
import { MeaningNeeded } from '../../../importers/ratings/found-values.js';
import { SCORE_TABLE } from '../../../importers/scores.js';
import type { ImportSummary } from '../../../importers/upload.js';
import { withFiles } from '../../../platform/http/bodies.js';
import { readFields } from '../../../platform/http/fields.js';
import { fromHtmx, handle } from '../../../platform/http/page.js';
import { importInteractions } from '../import-interactions.js';
import { importLabels } from '../import-labels.js';
import { AppendOffer, importScores } from '../import-scores.js';
import { describeImport } from '../import-summary.js';
import { addSummary, emptySummary } from '../imports.js';
import { importsPage, refreshHistory, swapOnly } from './imports.js';
import { readMeaningForm } from './meaning-form.js';

async function readForm(request: Request, table: RatedTable) {
  const files = new RatingFiles(table);
  const [fields] = await withFiles(request, (upload, all) => files.add(upload).then(() => all));
  return { files, fields, answers: readMeaningForm(fields) };
}

/** Once the question is on the page, asking it again would undo the answers so far. */
function briefly(error: unknown): never {
  throw error instanceof MeaningNeeded ? new InputError(error.problem) : error;
}

/** Returns the error if it is a question for the user. */
function toQuestion(error: unknown, fields: Record<string, string>) {
  return error instanceof MeaningNeeded && !('0.key' in fields) ? error : briefly(error);
}

const describe = (kind: string, summary: ImportSummary) =>
  `${kind}: ${describeImport({ ...summary, rejected: summary.rejected.length })}.`;

const toDetectorName = (name = '') =>
  name
    .replace(/[^\w.]+/g, '-')
    .replace(/^[_.-]+/, '')
    .slice(0, 64) || 'judge';

export const ratingPages = Router()
  .post(
    '/imports/labels',
    handle('manage', async ({ scope, request, response, paths }) => {
      const { files, fields, answers } = await readForm(request, LABEL_TABLE);
      const defaults = readFields(labelDefaultsSchema, fields);
      const imported = await importLabels(scope, files, { ...defaults, ...answers }).catch((error: unknown) =>
        toQuestion(error, fields),
      );
      if (!(imported instanceof MeaningNeeded)) return { redirect: paths.at('imports', imported.id) };
      swapOnly(response, '#asked-labels');
      return importsPage(scope, { ...defaults, asked: { labels: imported.found } });
    }),
  )
  .post(
    '/imports/results',
    handle('manage', async ({ scope, request, response, paths }) => {
      const { append } = readFields(z.object({ append: z.stringbool().optional() }), request.query);
      const { files, fields, answers } = await readForm(request, SCORE_TABLE);
      const [name, question] = [fields.name?.trim() ?? '', fields.question];
      const options = { ...answers, name, question, append, askFirst: append === undefined };
      const imported = await importScores(scope, files, options).catch((error: unknown) =>
        error instanceof AppendOffer ? error : toQuestion(error, fields),
      );
      if (imported instanceof MeaningNeeded) {
        swapOnly(response, '#asked-results');
        return importsPage(scope, { question, name, asked: { results: imported.found } });
      }
      if (imported instanceof AppendOffer) {
        swapOnly(response, '#append-offer');
        return importsPage(scope, { offer: imported, name, question: imported.version.question });
      }
      const { version, ...outcome } = imported;
      const detector = versionName(version);
      if (!outcome.rejected.length && !outcome.warnings.length) return { redirect: paths.evaluate(detector) };
      // This response has no URL of its own to put in the browser's history.
      response.set('HX-Push-Url', 'false');
      // Rows that are mended must be read as these were.
      const answered = Object.entries(fields).filter(
        ([key]) => key === 'group' || key.startsWith(`${fields.group}.`),
      );
      return <ResultsImportedPage detector={detector} answers={Object.fromEntries(answered)} {...outcome} />;
    }),
  )
  .post(
    '/imports/ratings',
    handle('manage', async ({ scope, request, response, paths }) => {
      refreshHistory(response);
      const schema = z.object({
        as: z.enum(['labels', 'results']).default('labels'),
        interactions: z.stringbool().optional(),
      });
      const { as, interactions } = readFields(schema, request.query);
      const files = new RatingFiles(as === 'labels' ? LABEL_TABLE : SCORE_TABLE);
      const total = emptySummary();
      const [fields] = await withFiles(request, async (upload, all) => {
        if (!interactions) return files.addExport(upload).then(() => all);
        const defaults = readFields(recordDefaultsSchema, all);
        const take = files.taker(upload.name);
        const { summary } = await importInteractions(scope, upload, defaults, (read, line) => {
          const spansAndLogs = 'rows' in read ? read.rows.map(({ trace_id }) => ({ trace: trace_id })) : [];
          take({ ratings: read.ratings, spansAndLogs }, line);
        });
        addSummary(total, summary);
        return all;
      });
      // The page already shows what could not be read.
      files.faults = [];
      const answers = readMeaningForm(fields);
      if (!answers) throw new InputError('Choose which of the labels or scores to import.');
      const { question } = readFields(labelDefaultsSchema, fields);

      async function store() {
        if (as === 'labels') {
          const { summary } = await importLabels(scope, files, { ...answers, question });
          const outcome = describe('Labels', summary);
          return { ...summary, outcome, href: paths.evaluate(null, question) };
        }
        const name = fields.name?.trim() || toDetectorName(answers?.name);
        const { version, stored, ...notes } = await importScores(scope, files, {
          ...answers,
          name,
          question,
        });
        const outcome = `Stored ${count(stored, 'result')} as ${versionName(version)}.`;
        return { ...notes, outcome, href: paths.evaluate(versionName(version)) };
      }
      const imported = await store().catch(briefly);
      if (interactions) imported.outcome = `${describe('Interactions', total)} ${imported.outcome}`;
      return fromHtmx(request) ? <RatingsImported {...imported} /> : { redirect: imported.href };
    }),
  );
