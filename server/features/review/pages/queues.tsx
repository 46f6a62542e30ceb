import { Router } from 'express';
import { z } from 'zod';
import { QueuePage } from '../../../../views/review/queue-page.js';
import { NewQueuePage, QueuesPage } from '../../../../views/review/queues-page.js';
import { InputError } from '../../../core/errors.js';
import { ordinalSchema } from '../../../core/fields.js';
import { filledIn, readFields } from '../../../platform/http/fields.js';
import { formProblem, handle, textFields, type PageContext } from '../../../platform/http/page.js';
import { findVersion, listVersions, questionNames } from '../../detection/index.js';
import { givenFilterSchema, listInteractions, toNarrowing } from '../../interactions/index.js';
import { createQueue, extendQueue, freeName } from '../new-queue.js';
import { selectExclusions } from '../queries/skip-exclude-refer.js';
import { findQueue, ITEMS_PER_PAGE, listItems, listQueues, setClosed, withProgress } from '../queues.js';
import { reviewBacklogOf } from '../review-backlog.js';
import { takeNext } from '../review-session.js';

async function queuesPage({ scope, reviewer, request, can }: PageContext, problem?: string) {
  // Other pages link here with a queue to suggest.
  const suggested = textFields(request, 'query');
  return (
    <QueuesPage
      backlog={await reviewBacklogOf(scope, reviewer, can('manage'))}
      versions={await listVersions(scope)}
      typed={{ name: await freeName(scope), ...suggested, ...textFields(request) }}
      problem={problem}
    />
  );
}

const selectionSchema = givenFilterSchema.strip().extend({
  id: z.preprocess((value) => [value ?? []].flat(), z.array(z.string())),
  ticked: z.stringbool().optional(),
});

/** The rows that were ticked in the list of interactions, else all that its filter matches. */
function readSelection(fields: unknown) {
  const { id, ticked, ...filter } = readFields(selectionSchema, fields);
  if (ticked && !id.length) throw new InputError('Tick the interactions to queue first.');
  return { filter: toNarrowing(filter), ...(ticked && { interactions: id }) };
}

async function newQueuePage({ scope, request }: PageContext, fields: unknown, problem?: string) {
  const { filter, interactions } = readSelection(fields);
  const { detector, total } = await listInteractions(scope, { ...filter, page: 1 });
  const { question } = await findVersion(scope, detector);
  return (
    <NewQueuePage
      source={{ ...filter, ...(interactions && { id: interactions, ticked: 'yes' }) }}
      total={interactions ? new Set(interactions).size : total}
      questions={await questionNames(scope)}
      picked={(await listQueues(scope)).filter(({ strategy, closed }) => strategy === 'picked' && !closed)}
      typed={{ name: await freeName(scope), question, ...textFields(request) }}
      problem={problem}
    />
  );
}

export const queuePages = Router()
  .get('/queues', handle('enter', queuesPage))
  .post(
    '/queues',
    handle('manage', async (visit) => {
      const { scope, reviewer, paths } = visit;
      try {
        const { queue } = await createQueue(scope, filledIn(visit.request.body));
        if (textFields(visit.request).for_others) return { redirect: paths.at('queues', queue) };
        await takeNext({ scope, reviewer, queue: await findQueue(scope, queue) });
        return { redirect: paths.review(queue) };
      } catch (error) {
        return queuesPage(visit, formProblem(visit.response, error));
      }
    }),
  )
  .get(
    '/new-queue',
    handle('manage', (visit) => newQueuePage(visit, visit.request.query)),
  )
  .post(
    '/new-queue',
    handle('manage', async (visit) => {
      const { scope, request, paths } = visit;
      const { into } = textFields(request);
      try {
        const wanted = { ...filledIn(request.body), ...readSelection(request.body) };
        const { queue } = await (into
          ? extendQueue(scope, await findQueue(scope, into), wanted)
          : createQueue(scope, wanted));
        return { redirect: paths.at('queues', queue) };
      } catch (error) {
        return newQueuePage(visit, request.body, formProblem(visit.response, error));
      }
    }),
  )
  .get(
    '/queues/:queue',
    handle('read', async ({ scope, reviewer, request }) => {
      const { page } = readFields(z.object({ page: ordinalSchema.default(1) }), request.query);
      const queue = await withProgress(scope, reviewer, await findQueue(scope, String(request.params.queue)));
      return (
        <QueuePage
          queue={queue}
          items={await listItems(scope, reviewer, queue, page)}
          exclusions={await selectExclusions(scope.db, queue)}
          page={page}
          pages={Math.ceil(queue.size / ITEMS_PER_PAGE)}
        />
      );
    }),
  )
  .post(
    '/queues/:queue/closed',
    handle('manage', async ({ scope, request, paths }) => {
      const queue = await findQueue(scope, String(request.params.queue));
      await setClosed(scope, queue, readFields(z.object({ closed: z.stringbool() }), request.body).closed);
      return { redirect: paths.at('queues', queue.name) };
    }),
  );
