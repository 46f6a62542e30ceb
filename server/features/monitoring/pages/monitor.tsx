import { Router } from 'express';
import { MonitorPage } from '../../../../views/monitoring/monitor-page.js';
import { readFields } from '../../../platform/http/fields.js';
import { handle } from '../../../platform/http/page.js';
import { alertStatuses } from '../../alerts/index.js';
import { coverageOf, IN_A_REQUEST } from '../../detection/index.js';
import { loadMonitor } from '../monitor.js';
import { monitorQuerySchema } from '../periods.js';

export const monitorPage = Router().get(
  '/monitor',
  handle('read', async ({ scope, request }) => {
    const wanted = readFields(monitorQuerySchema, request.query);
    const monitor = await loadMonitor(scope, wanted, IN_A_REQUEST);
    // Counting missing results reads the whole project, so it is skipped when only a few new interactions await
    // workers.
    const idle =
      monitor?.runnable && monitor.unjudged > (monitor.version.live ? monitor.interactions / 100 : 0);
    const coverage = idle ? await coverageOf(scope, monitor.version) : undefined;
    const runs = coverage && coverage.judged < coverage.total;
    return (
      <MonitorPage
        alerts={await alertStatuses(scope)}
        wanted={wanted}
        monitor={monitor}
        coverage={runs ? coverage : undefined}
      />
    );
  }),
);
