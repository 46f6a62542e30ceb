import { Router } from 'express';
import { MonitorPage } from '../../views/pages/monitor.js';
import { readFields } from '../http/fields.js';
import { watchSchema } from '../model/monitor.js';
import { alertStatuses } from '../workflows/alerts/states.js';
import { watch } from '../workflows/monitor/watch.js';
import { coverageOf, IN_A_REQUEST } from '../workflows/run.js';
import { handle } from './page.js';

export const monitorPage = Router().get(
  '/monitor',
  handle('read', async ({ scope, request }) => {
    const wanted = readFields(watchSchema, request.query);
    const watched = await watch(scope, wanted, IN_A_REQUEST);
    // Counting what is left reads the whole project, so a few arrivals that workers are about to reach don't ask for it.
    const idle =
      watched?.runnable && watched.unjudged > (watched.version.live ? watched.interactions / 100 : 0);
    const coverage = idle ? await coverageOf(scope, watched.version) : undefined;
    const runs = coverage && coverage.judged < coverage.total;
    return (
      <MonitorPage
        alerts={await alertStatuses(scope)}
        wanted={wanted}
        watched={watched}
        coverage={runs ? coverage : undefined}
      />
    );
  }),
);
