import { Router } from 'express';
import { z } from 'zod';
import { PracticePage } from '../../views/pages/practice.js';
import { readFields } from '../http/fields.js';
import { ordinalSchema } from '../model/listing.js';
import { DEFAULT_QUESTION } from '../model/names.js';
import { answerPractice, openPractice, skipPractice } from '../workflows/practice.js';
import { findQuestion } from '../workflows/questions.js';
import { readAnswer } from './answer.js';
import { handle } from './page.js';

const addressSchema = z.object({ number: ordinalSchema });

export const practicePages = Router()
  .get(
    '/practice{/:number}',
    handle('review', async ({ scope, reviewer, request }) => {
      const { number } = readFields(addressSchema.partial(), request.params);
      const practice = await openPractice(scope, reviewer, number);
      return <PracticePage {...practice} question={await findQuestion(scope, DEFAULT_QUESTION)} />;
    }),
  )
  .post(
    '/practice/skip',
    handle('review', async ({ scope, reviewer, paths }) => {
      await skipPractice(scope, reviewer);
      return { redirect: paths.at() };
    }),
  )
  .post(
    '/practice/:number',
    handle('review', async ({ scope, reviewer, request, paths }) => {
      const { number } = readFields(addressSchema, request.params);
      await answerPractice(scope, reviewer, number, readAnswer(request.body)[0]);
      return { redirect: paths.at('practice', number) };
    }),
  );
