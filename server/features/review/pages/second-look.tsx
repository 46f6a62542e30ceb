import { Router } from 'express';
import { z } from 'zod';
import { SecondLookPage } from '../../../../views/review/second-look-page.js';
import { DEFAULT_QUESTION } from '../../../core/names.js';
import { readFields } from '../../../platform/http/fields.js';
import { handle } from '../../../platform/http/page.js';
import { findQuestion, questionNames } from '../../detection/index.js';
import { createQueue } from '../new-queue.js';
import { CAUSES } from '../queue.js';
import { listSecondLooks } from '../second-look.js';

const questionSchema = z.object({ question: z.string().default(DEFAULT_QUESTION) });

export const secondLookPages = Router()
  .get(
    '/second-look',
    handle('read', async ({ scope, request }) => {
      const question = await findQuestion(scope, readFields(questionSchema, request.query).question);
      return (
        <SecondLookPage
          question={question}
          questions={await questionNames(scope)}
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
