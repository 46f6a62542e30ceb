import { Router } from 'express';
import { z } from 'zod';
import { DisputesPage, AdjudicatePage } from '../../../../views/review/disputes-page.js';
import { withQuery } from '../../../../views/shared/paths.js';
import { ordinalSchema } from '../../../core/fields.js';
import { DEFAULT_QUESTION } from '../../../core/names.js';
import { readFields } from '../../../platform/http/fields.js';
import { handle, type PageContext } from '../../../platform/http/page.js';
import { findQuestion, questionNames } from '../../detection/index.js';
import { ownLabel, readAnswer } from '../../labels/index.js';
import { findRevision } from '../../revisions/index.js';
import { listDisputes, openDispute, setAnonymous, adjudicate, retractAdjudication } from '../disputes.js';
import { drawItem } from './draw-item.js';

const listSchema = z.object({
  question: z.string().default(DEFAULT_QUESTION),
  page: ordinalSchema.default(1),
});
const addressSchema = z.object({
  id: z.string().optional(),
  after: ordinalSchema.optional(),
  label: ordinalSchema.optional(),
});
const adjudicationSchema = z.object({
  id: z.string(),
  revision: ordinalSchema,
  replaces: ordinalSchema.optional(),
});

const questionOf = ({ scope, request }: PageContext) => findQuestion(scope, String(request.params.question));

export const disputePages = Router()
  .get(
    '/disputes',
    handle('manage', async ({ scope, request }) => {
      const { question: name, page } = readFields(listSchema, request.query);
      const question = await findQuestion(scope, name);
      const disputes = await listDisputes(scope, question);
      return (
        <DisputesPage
          question={question}
          questions={await questionNames(scope)}
          disputes={disputes}
          page={page}
        />
      );
    }),
  )
  .get(
    '/disputes/:question',
    handle('manage', async (visit) => {
      const { scope, reviewer, request } = visit;
      const question = await questionOf(visit);
      const { id, after = 0, label } = readFields(addressSchema, request.query);
      const disputes = await listDisputes(scope, question);
      const next = id ?? (disputes.find(({ key }) => key > after) ?? disputes[0])?.interaction;
      const last = label ? await ownLabel(scope, reviewer, label) : undefined;
      const undone = last?.retracted_at && last.interaction === id ? last : undefined;
      const dispute = next === undefined ? undefined : await openDispute(scope, question, next);
      const address = visit.paths.dispute(question.name, { id: next });
      return (
        <AdjudicatePage
          question={question}
          left={disputes.length}
          dispute={dispute}
          drawn={
            dispute && (await drawItem(visit, { question, source: dispute.source, address, label: undone }))
          }
          last={last?.adjudicated && !last.retracted_at ? last : undefined}
          undone={undone}
        />
      );
    }),
  )
  .post(
    '/disputes/:question',
    handle('manage', async (visit) => {
      const { scope, reviewer, request, paths } = visit;
      const question = await questionOf(visit);
      const target = readFields(adjudicationSchema, { ...request.query, ...(request.body as object) });
      const label = await adjudicate(scope, reviewer, { question, ...target }, ...readAnswer(request.body));
      const { interaction_id: after } = await findRevision(scope, target.id);
      return { redirect: paths.dispute(question.name, { after, label }) };
    }),
  )
  .post(
    '/disputes/:question/undo',
    handle('manage', async (visit) => {
      const { scope, reviewer, request, paths } = visit;
      const { name } = await questionOf(visit);
      const { label } = readFields(z.object({ label: ordinalSchema }), request.body);
      return {
        redirect: paths.dispute(name, { id: await retractAdjudication(scope, reviewer, label), label }),
      };
    }),
  )
  .post(
    '/disputes/:question/names',
    handle('manage', async (visit) => {
      const { scope, request, paths } = visit;
      const question = await questionOf(visit);
      await setAnonymous(
        scope,
        question,
        readFields(z.object({ anonymous: z.stringbool() }), request.body).anonymous,
      );
      return { redirect: withQuery(paths.at('disputes'), { question: question.name }) };
    }),
  );
