import { Router } from 'express';
import { z } from 'zod';
import { AgreementCellPage, AgreementPage } from '../../../../views/review/agreement-page.js';
import { LABELS } from '../../../core/label.js';
import { readFields } from '../../../platform/http/fields.js';
import { handle, type PageContext } from '../../../platform/http/page.js';
import { questionNames } from '../../detection/index.js';
import { agreementOf, listCell, performanceOf } from '../agreement.js';
import { findSubject, listQueues } from '../queues.js';

const withinSchema = z.object({ question: z.string().optional(), queue: z.string().optional() });
const cellSchema = z.object({ a: z.string(), b: z.string(), by_a: z.enum(LABELS), by_b: z.enum(LABELS) });

async function subjectOf({ scope, request }: PageContext) {
  const wanted = readFields(withinSchema, request.query);
  const found = await findSubject(scope, { queue: wanted.queue });
  // The form still sends the last question's queue when another question is chosen.
  const question = wanted.question ?? found.question;
  return { question, queue: found.question === question ? found.queue : undefined };
}

export const agreementPages = Router()
  .get(
    '/agreement',
    handle('read', async (visit) => {
      const { scope } = visit;
      const { question, queue } = await subjectOf(visit);
      const byQueue = [];
      for (const one of await listQueues(scope)) {
        if (one.question === question)
          byQueue.push({ queue: one.name, ...(await agreementOf(scope, question, one)) });
      }
      return (
        <AgreementPage
          within={{ question, queue: queue?.name }}
          questions={await questionNames(scope)}
          agreement={await agreementOf(scope, question, queue)}
          byQueue={byQueue}
          reviewers={await performanceOf(scope, question, queue)}
        />
      );
    }),
  )
  .get(
    '/agreement/items',
    handle('read', async (visit) => {
      const { question, queue } = await subjectOf(visit);
      const cell = readFields(cellSchema, visit.request.query);
      return (
        <AgreementCellPage
          within={{ question, queue: queue?.name }}
          cell={cell}
          {...await listCell(visit.scope, question, cell, queue)}
        />
      );
    }),
  );
