import { Router } from 'express';
import { z } from 'zod';
import { InteractionPage } from '../../../views/interactions/interaction-page.js';
import { InteractionsPage } from '../../../views/interactions/interactions-page.js';
import { ordinalSchema } from '../../core/fields.js';
import { DEFAULT_QUESTION } from '../../core/names.js';
import { sendStream } from '../../platform/http/bodies.js';
import { readFields } from '../../platform/http/fields.js';
import { handle } from '../../platform/http/page.js';
import { coverageOf, listVersions, pickVersion } from '../detection/index.js';
import { exportLabels, labelInteraction, labelLines, labelOn, readAnswer } from '../labels/index.js';
import { exportInteractions } from '../revisions/index.js';
import { filterSchema } from './filter.js';
import { inspectInteraction } from './inspect.js';
import { browseInteractions, listFacets } from './listing.js';

const addressSchema = z.object({
  id: z.string(),
  revision: ordinalSchema.optional(),
  detector: z.string().optional(),
  question: z.string().optional(),
  saved: ordinalSchema.optional(),
});

export const interactionPages = Router()
  .get(
    '/interactions',
    handle('read', async ({ scope, request, response }) => {
      const filter = readFields(filterSchema, request.query);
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
          question={version.question}
          coverage={listing.partial ? undefined : await coverageOf(scope, version)}
          facets={await listFacets(scope)}
          versions={versions}
        />
      );
    }),
  )
  .get(
    '/interactions/:id',
    handle('read', async ({ scope, request, reviewer }) => {
      const { id, saved, ...which } = readFields(addressSchema, {
        ...request.params,
        ...request.query,
      });
      const inspection = await inspectInteraction(scope, id, which);
      return (
        <InteractionPage
          {...inspection}
          own={await labelOn(scope, reviewer, inspection.question, inspection.revision)}
          saved={inspection.labels.some((label) => label.id === saved)}
        />
      );
    }),
  )
  .post(
    '/interactions/:id',
    handle('manage', async ({ scope, request, reviewer, paths }) => {
      const { id, detector } = readFields(addressSchema, { ...request.params, ...request.query });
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
      return { redirect: paths.interaction(id, { revision, detector, question, saved }) };
    }),
  )
  .get(
    '/export/interactions.jsonl',
    handle('read', ({ scope, response }) =>
      sendStream(
        response.attachment(`${scope.project.name}-interactions.jsonl`),
        exportInteractions(scope, false),
      ),
    ),
  )
  .get(
    '/export/labels.csv',
    handle('read', async ({ scope, request, response }) => {
      const { question } = readFields(
        z.object({ question: z.string().default(DEFAULT_QUESTION) }),
        request.query,
      );
      const lines = labelLines(await exportLabels(scope, question), 'csv');
      await sendStream(response.attachment(`${scope.project.name}-labels.csv`), lines);
    }),
  );
