import { Router } from 'express';
import { z } from 'zod';
import { PracticePage } from '../../../../views/review/practice-page.js';
import { ordinalSchema } from '../../../core/fields.js';
import { DEFAULT_QUESTION } from '../../../core/names.js';
import { readFields } from '../../../platform/http/fields.js';
import { handle } from '../../../platform/http/page.js';
import { findQuestion } from '../../detection/index.js';
import { readAnswer } from '../../labels/index.js';
import { answerPractice, openPractice, skipPractice } from '../practice.js';
import { drawItem } from './draw-item.js';

const addressSchema = z.object({ number: ordinalSchema });

export const practicePages = Router()
  .get(
    '/practice{/:number}',
    handle('review', async (visit) => {
      const { scope, reviewer, request } = visit;
      const { number } = readFields(addressSchema.partial(), request.params);
      const practice = await openPractice(scope, reviewer, number);
      const [question, source] = [await findQuestion(scope, DEFAULT_QUESTION), practice.item?.source];
      const drawn = source && (await drawItem(visit, { question, source, address: request.originalUrl }));
      return <PracticePage {...practice} question={question} drawn={drawn} />;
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
