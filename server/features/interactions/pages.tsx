import { Router } from 'express';
import { z } from 'zod';
import { InteractionPage } from '../../../views/interactions/interaction-page.js';
import { InteractionsPage } from '../../../views/interactions/interactions-page.js';
import { ordinalSchema, shareSchema } from '../../core/fields.js';
import { versionName } from '../../core/names.js';
import { DAY } from '../../core/time.js';
import { sendStream } from '../../platform/http/bodies.js';
import { readFields } from '../../platform/http/fields.js';
import { handle, type PageContext } from '../../platform/http/page.js';
import { coverageOf, listVersions, pickVersion } from '../detection/index.js';
import { labelInteraction, labelLines, labelOn, readAnswer } from '../labels/index.js';
import { draw } from './draw.js';
import { exportListedInteractions, exportListedLabels, exportListedResults } from './exports.js';
import { filterSchema, givenFilterSchema, refuseEmptyFilters, toNarrowing, type Filter } from './filter.js';
import { inspectInteraction } from './inspect.js';
import { browseInteractions, listFacets } from './listing.js';
import { resultLines } from './result-lines.js';

const addressSchema = z.object({
  id: z.string(),
  revision: ordinalSchema.optional(),
  detector: z.string().optional(),
  question: z.string().optional(),
  threshold: shareSchema.optional(),
  saved: ordinalSchema.optional(),
  part: ordinalSchema.optional(),
});

/** People name the last day that they want, whereas `to` is the first moment that they do not. */
const listSchema = givenFilterSchema.strip().extend({
  page: filterSchema.shape.page,
  last_day: z.iso.date('expected a day, such as 2026-10-28').optional(),
});

function listFilter(query: unknown): Filter {
  const { page, last_day, ...given } = readFields(listSchema, query);
  const to = last_day ? new Date(Date.parse(last_day) + DAY).toISOString().slice(0, 10) : given.to;
  return { ...toNarrowing(given), to, page };
}

function exportFilter<T>(schema: z.ZodType<T>, { request }: PageContext): T {
  refuseEmptyFilters(request.query);
  return readFields(schema, request.query);
}

function download(
  { scope, response }: PageContext,
  name: string,
  lines: AsyncIterable<string>,
): Promise<void> {
  return sendStream(response.attachment(`${scope.project.name}-${name}`), lines);
}

export const interactionPages = Router()
  .get(
    '/interactions',
    handle('read', async ({ scope, request, response }) => {
      const filter = listFilter(request.query);
      const whole = request.query.whole === 'yes';
      const controller = new AbortController();
      response.once('close', () => controller.abort());
      const listing = await browseInteractions(scope, filter, { whole, signal: controller.signal });
      if (controller.signal.aborted) return;
      const versions = await listVersions(scope);
      const version = pickVersion(versions, listing.detector);
      return (
        <InteractionsPage
          filter={filter}
          listing={listing}
          version={version}
          coverage={listing.partial ? undefined : await coverageOf(scope, version)}
          facets={await listFacets(scope, filter)}
          versions={versions}
        />
      );
    }),
  )
  .get(
    '/interactions/:id',
    handle('read', async ({ scope, request, reviewer, paths }) => {
      const { id, saved, part, ...which } = readFields(addressSchema, {
        ...request.params,
        ...request.query,
      });
      const inspection = await inspectInteraction(scope, id, which);
      const { revision, question, source, marks } = inspection;
      const own = await labelOn(scope, reviewer, question, revision);
      const drawn = await draw(source, {
        marking: { findings: revision.arriving ? [] : marks, event: own?.event, missed: own?.missed_claims },
        address: paths.interaction(revision.external_id, { ...which, revision: revision.number }),
        part,
      });
      return (
        <InteractionPage
          drawn={drawn}
          {...inspection}
          threshold={which.threshold}
          own={own}
          saved={inspection.labels.some((label) => label.id === saved)}
        />
      );
    }),
  )
  .post(
    '/interactions/:id',
    handle('manage', async ({ scope, request, reviewer, paths }) => {
      const { id, detector, threshold } = readFields(addressSchema, { ...request.params, ...request.query });
      const { revision, question } = readFields(
        z.object({ revision: ordinalSchema, question: z.string() }),
        request.body,
      );
      const saved = await labelInteraction(
        scope,
        reviewer,
        { id, revision, question },
        ...readAnswer(request.body),
      );
      return { redirect: paths.interaction(id, { revision, detector, question, threshold, saved }) };
    }),
  )
  .get(
    '/export/interactions.jsonl',
    handle('read', async (visit) => {
      const lines = await exportListedInteractions(visit.scope, exportFilter(givenFilterSchema, visit));
      await download(visit, 'interactions.jsonl', lines);
    }),
  )
  .get(
    '/export/labels.csv',
    handle('read', async (visit) => {
      const filter = exportFilter(givenFilterSchema.extend({ question: z.string().optional() }), visit);
      await download(visit, 'labels.csv', labelLines(await exportListedLabels(visit.scope, filter), 'csv'));
    }),
  )
  .get(
    '/export/results.csv',
    handle('read', async (visit) => {
      const { version, results } = await exportListedResults(
        visit.scope,
        exportFilter(givenFilterSchema, visit),
      );
      await download(visit, `${versionName(version)}-results.csv`, resultLines(results, 'csv', version));
    }),
  );
