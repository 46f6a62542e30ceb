import { Router } from 'express';
import { z } from 'zod';
import { Markdown } from '../../../views/labels/answer.js';
import { GuidelineEditor, QuestionPage, QuestionsPage } from '../../../views/labels/questions-page.js';
import { ordinalSchema } from '../../core/fields.js';
import { filledIn, readFields } from '../../platform/http/fields.js';
import { formProblem, handle, textFields, type PageContext } from '../../platform/http/page.js';
import { findQuestion, listQuestions } from '../detection/index.js';
import { addQuestion, listGuidelines, reviseGuideline } from './guidelines.js';

const questionOf = ({ scope, request }: PageContext) => findQuestion(scope, String(request.params.question));

export const questionPages = Router()
  .get(
    '/questions',
    handle('enter', async ({ scope }) => <QuestionsPage questions={await listQuestions(scope)} />),
  )
  .get(
    '/questions/:question',
    handle('enter', async (visit) => {
      const question = await questionOf(visit);
      return <QuestionPage question={question} versions={await listGuidelines(visit.scope, question)} />;
    }),
  )
  .get(
    '/questions/:question/edit',
    handle('manage', async (visit) => <GuidelineEditor question={await questionOf(visit)} />),
  )
  .post(
    '/questions/:question/edit',
    handle('manage', async (visit) => {
      const { scope, request, response, paths } = visit;
      const { name } = await questionOf(visit);
      try {
        const { base } = readFields(z.object({ base: ordinalSchema }), request.body);
        await reviseGuideline(scope, name, base, filledIn(request.body));
        return { redirect: paths.at('questions', name) };
      } catch (error) {
        const problem = formProblem(response, error);
        return (
          <GuidelineEditor question={await questionOf(visit)} typed={textFields(request)} problem={problem} />
        );
      }
    }),
  )
  .get(
    '/new-question',
    handle('manage', () => <GuidelineEditor />),
  )
  .post(
    '/new-question',
    handle('manage', async ({ scope, request, response, paths }) => {
      try {
        return { redirect: paths.at('questions', await addQuestion(scope, filledIn(request.body))) };
      } catch (error) {
        return <GuidelineEditor typed={textFields(request)} problem={formProblem(response, error)} />;
      }
    }),
  )
  .post(
    '/guideline-preview',
    handle('manage', ({ request }) => <Markdown text={textFields(request).body ?? ''} />),
  );
