import { Router } from 'express';
import { z } from 'zod';
import { ReviewPage } from '../../../../views/review/review-page.js';
import { ordinalSchema } from '../../../core/fields.js';
import { DEFAULT_QUESTION } from '../../../core/names.js';
import { readFields } from '../../../platform/http/fields.js';
import { fromHtmx, handle, type PageContext } from '../../../platform/http/page.js';
import { noteField, ownLabel, readAnswer } from '../../labels/index.js';
import { needsPractice } from '../practice.js';
import { REVIEW_ACTIONS } from '../queries/reviewer-history.js';
import { findQueue } from '../queues.js';
import {
  includeAgain,
  labelItem,
  restoreSkipped,
  referOrExclude,
  skipItem,
  undoAction,
} from '../review-actions.js';
import { renewLease, takeNext, type ReviewSession } from '../review-session.js';
import { openReview } from '../review.js';
import { drawItem } from './draw-item.js';

const labelSchema = z.object({ label: ordinalSchema.optional() });
const submissionSchema = z.object({
  aside: z.enum(['ask', 'exclude']).optional(),
  note: noteField,
  extra: z.stringbool().optional(),
});

async function sessionOf({ scope, reviewer, request, can }: PageContext): Promise<ReviewSession> {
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

/** Admins define the task, so the practice is optional for them. */
async function practisesFirst({ scope, reviewer, queue, engineer }: ReviewSession): Promise<boolean> {
  return !engineer && queue.question === DEFAULT_QUESTION && (await needsPractice(scope, reviewer));
}

async function reviewPage(
  visit: PageContext,
  session: ReviewSession,
  { position, label, note }: { position?: number; label?: number; note?: string },
) {
  const review = await openReview(session, position);
  if (!review.item && !review.undo && (await practisesFirst(session)))
    return { redirect: visit.paths.at('practice') };
  // "Saved" is shown for what the database holds, not for what the address says.
  const last = label ? await ownLabel(session.scope, session.reviewer, label) : undefined;
  const { item, question } = review;
  const undone = last?.retracted_at && last.revision_id === item?.revision_id ? last : undefined;
  const address = visit.paths.review(session.queue.name, item?.position);
  const drawn =
    item && (await drawItem(visit, { question, source: item.source, address, label: item.own ?? undone }));
  return <ReviewPage {...review} drawn={drawn} note={note} last={last} undone={undone} />;
}

/** Does something in the queue, then shows the item that the reviewer holds. */
function actThenShowItem(act: (session: ReviewSession, visit: PageContext) => Promise<unknown>) {
  return handle('review', async (visit) => {
    const session = await sessionOf(visit);
    await act(session, visit);
    return { redirect: visit.paths.review(session.queue.name) };
  });
}

export const reviewPages = Router()
  .get(
    '/queues/:queue/review{/:position}',
    handle('review', async (visit) => {
      const { label } = readFields(labelSchema, visit.request.query);
      const position = visit.request.params.position ? positionOf(visit) : undefined;
      return reviewPage(visit, await sessionOf(visit), { position, label });
    }),
  )
  .post(
    '/queues/:queue/start',
    handle('review', async (visit) => {
      const session = await sessionOf(visit);
      if (await practisesFirst(session)) return { redirect: visit.paths.at('practice') };
      await takeNext(session);
      return { redirect: visit.paths.review(session.queue.name) };
    }),
  )
  .post('/queues/:queue/unskip', actThenShowItem(restoreSkipped))
  .post(
    '/queues/:queue/review/:position',
    handle('review', async (visit) => {
      const [session, position] = [await sessionOf(visit), positionOf(visit)];
      const { aside, note, extra } = readFields(submissionSchema, visit.request.body);
      if (aside) await referOrExclude(session, position, aside, note);
      const label = aside
        ? undefined
        : await labelItem(session, position, ...readAnswer(visit.request.body), extra);
      const next = visit.paths.review(session.queue.name, undefined, { label });
      if (!fromHtmx(visit.request)) return { redirect: next };
      // This runs for every label, so it returns the next page directly and saves the round trip of a redirect.
      visit.response.set('HX-Replace-Url', next);
      return reviewPage(visit, session, { label });
    }),
  )
  .post(
    '/queues/:queue/review/:position/skip',
    actThenShowItem((session, visit) => skipItem(session, positionOf(visit))),
  )
  .post(
    '/queues/:queue/review/:position/hold',
    handle('review', async (visit) => {
      await renewLease(await sessionOf(visit), positionOf(visit));
      visit.response.status(204).end();
    }),
  )
  .post(
    '/queues/:queue/review/:position/undo',
    handle('review', async (visit) => {
      const [session, position] = [await sessionOf(visit), positionOf(visit)];
      const { kind, label } = readFields(
        labelSchema.extend({ kind: z.enum(REVIEW_ACTIONS).default('label') }),
        visit.request.body,
      );
      const note = await undoAction(session, { kind, position, label_id: label ?? null });
      const next = visit.paths.review(session.queue.name, position, { label });
      if (!note) return { redirect: next };
      // The note is stored nowhere now, so a redirect would lose it.
      visit.response.set('HX-Replace-Url', next);
      return reviewPage(visit, session, { position, note });
    }),
  )
  .post(
    '/queues/:queue/review/:position/include',
    handle('manage', async (visit) => {
      const session = await sessionOf(visit);
      await includeAgain(session, positionOf(visit));
      return { redirect: visit.paths.at('queues', session.queue.name) };
    }),
  );
