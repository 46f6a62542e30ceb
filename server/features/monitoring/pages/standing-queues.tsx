import { Router } from 'express';
import { z } from 'zod';
import { StandingPage } from '../../../../views/monitoring/standing-queues-page.js';
import { filledIn, readFields } from '../../../platform/http/fields.js';
import { formProblem, handle, textFields, type PageContext } from '../../../platform/http/page.js';
import { listVersions, newestOfEach } from '../../detection/index.js';
import { changeStanding, listStanding, startStanding, stopStanding } from '../standing-queues.js';

async function standingPage({ scope, reviewer, request }: PageContext, problem?: string) {
  const queues = await listStanding(scope, reviewer);
  const editing = queues.find(({ name }) => name === request.query.edit);
  return (
    <StandingPage
      queues={queues}
      detectors={newestOfEach(await listVersions(scope)).map(({ name }) => name)}
      editing={editing}
      typed={textFields(request)}
      problem={problem}
    />
  );
}

export const standingPages = Router()
  .get('/standing', handle('read', standingPage))
  .post(
    '/standing',
    handle('manage', async (visit) => {
      try {
        const [{ edit }, fields] = [textFields(visit.request, 'query'), filledIn(visit.request.body)];
        await (edit ? changeStanding(visit.scope, edit, fields) : startStanding(visit.scope, fields));
        return { redirect: visit.paths.at('standing') };
      } catch (error) {
        return standingPage(visit, formProblem(visit.response, error));
      }
    }),
  )
  .post(
    '/standing/stop',
    handle('manage', async ({ scope, request, paths }) => {
      await stopStanding(scope, readFields(z.object({ name: z.string() }), request.body).name);
      return { redirect: paths.at('standing') };
    }),
  );
