import { Router } from 'express';
import { z } from 'zod';
import { SecondLookPage } from '../../../../views/review/second-look-page.js';
import { ordinalSchema } from '../../../core/fields.js';
import { DEFAULT_QUESTION } from '../../../core/names.js';
import { readFields } from '../../../platform/http/fields.js';
import { handle } from '../../../platform/http/page.js';
import { findQuestion, questionNames } from '../../detection/index.js';
import { createQueue } from '../new-queue.js';
import { CAUSES } from '../queue.js';
import { listSecondLooks, unfinishedWork } from '../second-look.js';

const questionSchema = z.object({ question: z.string().default(DEFAULT_QUESTION) });
/** `page` is of the list for `cause`; the other lists show their first. */
const listSchema = questionSchema.extend({
  cause: z.enum(CAUSES).optional(),
  page: ordinalSchema.default(1),
});

export const secondLookPages = Router()
  .get(
    '/second-look',
    handle('read', async ({ scope, reviewer, request }) => {
      const { question: name, ...turned } = readFields(listSchema, request.query);
      const question = await findQuestion(scope, name);
      return (
        <SecondLookPage
          question={question}
          questions={await questionNames(scope)}
          turned={turned}
          unfinished={await unfinishedWork(scope, reviewer, question)}
          {...await listSecondLooks(scope, question)}
        />
      );
    }),
  )
  .post(
    '/second-look',
    handle('manage', async ({ scope, request, paths }) => {
      const { queue } = await createQueue(
        scope,
        readFields(questionSchema.extend({ second_look: z.enum(CAUSES) }), request.body),
      );
      return { redirect: paths.at('queues', queue) };
    }),
  );
