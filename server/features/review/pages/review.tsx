import { Router } from 'express';
import { z } from 'zod';
import { ReviewPage } from '../../../../views/review/review-page.js';
import { ordinalSchema } from '../../../core/fields.js';
import { DEFAULT_QUESTION } from '../../../core/names.js';
import { readFields } from '../../../platform/http/fields.js';
import { fromHtmx, handle, type PageContext } from '../../../platform/http/page.js';
import { noteField, ownLabel, readAnswer } from '../../labels/index.js';
import { needsPractice } from '../practice.js';
import { DEEDS } from '../queries/reviewer-history.js';
import { findQueue } from '../queues.js';
import { includeAgain, labelItem, restoreSkipped, setAside, skipItem, undoDeed } from '../review-actions.js';
import { holdItem, takeNext, type Desk } from '../review-session.js';
import { openReview } from '../review.js';

const labelSchema = z.object({ label: ordinalSchema.optional() });
const submissionSchema = z.object({
  aside: z.enum(['ask', 'exclude']).optional(),
  note: noteField,
  extra: z.stringbool().optional(),
});

async function deskOf({ scope, reviewer, request, can }: PageContext): Promise<Desk> {
  return {
    scope,
    reviewer,
    queue: await findQueue(scope, String(request.params.queue)),
    engineer: can('manage'),
  };
}

function positionOf({ request }: PageContext): number {
  return readFields(z.object({ position: ordinalSchema }), request.params).position;
}

/** Admins set the task, so they are offered the practice but not sent to it. */
async function practisesFirst({ scope, reviewer, queue, engineer }: Desk): Promise<boolean> {
  return !engineer && queue.question === DEFAULT_QUESTION && (await needsPractice(scope, reviewer));
}

async function reviewPage(visit: PageContext, desk: Desk, position?: number, label?: number) {
  const review = await openReview(desk, position);
  if (!review.item && !review.undo && (await practisesFirst(desk)))
    return { redirect: visit.paths.at('practice') };
  // "Saved" is shown for what the database holds, not for what the address says.
  return (
    <ReviewPage {...review} last={label ? await ownLabel(desk.scope, desk.reviewer, label) : undefined} />
  );
}

/** Does something in the queue, then shows the item that the reviewer holds. */
function thenOn(act: (desk: Desk, visit: PageContext) => Promise<unknown>) {
  return handle('review', async (visit) => {
    const desk = await deskOf(visit);
    await act(desk, visit);
    return { redirect: visit.paths.review(desk.queue.name) };
  });
}

export const reviewPages = Router()
  .get(
    '/queues/:queue/review{/:position}',
    handle('review', async (visit) => {
      const { label } = readFields(labelSchema, visit.request.query);
      const position = visit.request.params.position ? positionOf(visit) : undefined;
      return reviewPage(visit, await deskOf(visit), position, label);
    }),
  )
  .post(
    '/queues/:queue/start',
    handle('review', async (visit) => {
      const desk = await deskOf(visit);
      if (await practisesFirst(desk)) return { redirect: visit.paths.at('practice') };
      await takeNext(desk);
      return { redirect: visit.paths.review(desk.queue.name) };
    }),
  )
  .post('/queues/:queue/unskip', thenOn(restoreSkipped))
  .post(
    '/queues/:queue/review/:position',
    handle('review', async (visit) => {
      const [desk, position] = [await deskOf(visit), positionOf(visit)];
      const { aside, note, extra } = readFields(submissionSchema, visit.request.body);
      if (aside) await setAside(desk, position, aside, note);
      const label = aside
        ? undefined
        : await labelItem(desk, position, ...readAnswer(visit.request.body), extra);
      const next = visit.paths.review(desk.queue.name, undefined, { label });
      if (!fromHtmx(visit.request)) return { redirect: next };
      // This is paid for on every label, so it spares the redirect's round trip.
      visit.response.set('HX-Replace-Url', next);
      return reviewPage(visit, desk, undefined, label);
    }),
  )
  .post(
    '/queues/:queue/review/:position/skip',
    thenOn((desk, visit) => skipItem(desk, positionOf(visit))),
  )
  .post(
    '/queues/:queue/review/:position/hold',
    handle('review', async (visit) => {
      await holdItem(await deskOf(visit), positionOf(visit));
      visit.response.status(204).end();
    }),
  )
  .post(
    '/queues/:queue/review/:position/undo',
    handle('review', async (visit) => {
      const [desk, position] = [await deskOf(visit), positionOf(visit)];
      const { kind, label } = readFields(
        labelSchema.extend({ kind: z.enum(DEEDS).default('label') }),
        visit.request.body,
      );
      await undoDeed(desk, { kind, position, label_id: label ?? null });
      return { redirect: visit.paths.review(desk.queue.name, position, { label }) };
    }),
  )
  .post(
    '/queues/:queue/review/:position/include',
    handle('manage', async (visit) => {
      const desk = await deskOf(visit);
      await includeAgain(desk, positionOf(visit));
      return { redirect: visit.paths.at('queues', desk.queue.name) };
    }),
  );
