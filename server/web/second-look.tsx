import { Router } from 'express';
import { z } from 'zod';
import { SecondLookPage } from '../../views/pages/second-look.js';
import { readFields } from '../http/fields.js';
import { DEFAULT_QUESTION } from '../model/names.js';
import { CAUSES } from '../model/queue.js';
import { findQuestion, questionNames } from '../workflows/questions.js';
import { createQueue } from '../workflows/queues.js';
import { listSecondLooks } from '../workflows/second-look.js';
import { handle } from './page.js';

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
