import { Router } from 'express';
import { PromotePage } from '../../views/pages/promote.js';
import { RunState } from '../../views/parts/live.js';
import { isCaughtUp } from '../model/detector.js';
import { canRun, findVersion } from '../workflows/detectors.js';
import { promote, weighCandidate } from '../workflows/promote.js';
import { coverageOf, IN_A_REQUEST } from '../workflows/run.js';
import { cancelRun, runShared } from '../workflows/runs.js';
import { fromHtmx, handle, type Visit } from './page.js';

const versionOf = ({ scope, request }: Visit) => findVersion(scope, String(request.params.detector));

async function showRun(visit: Visit) {
  const { scope, request, response, paths } = visit;
  const version = await versionOf(visit);
  if (!fromHtmx(request)) return { redirect: paths.at('detectors', version.name) };
  const coverage = await coverageOf(scope, version);
  if (isCaughtUp(coverage)) response.set('HX-Refresh', 'true');
  return <RunState {...coverage} />;
}

export const livePages = Router()
  .get('/detectors/:detector/run', handle('read', showRun))
  .post(
    '/detectors/:detector/run',
    handle('manage', async (visit) => {
      // A short run ends within the request.
      await runShared(visit.scope, await versionOf(visit), { budgetMs: 1000 });
      return showRun(visit);
    }),
  )
  .post(
    '/detectors/:detector/cancel',
    handle('manage', async (visit) => {
      await cancelRun(visit.scope, await versionOf(visit));
      return showRun(visit);
    }),
  )
  .get(
    '/detectors/:detector/live',
    handle('manage', async (visit) => {
      const version = await versionOf(visit);
      const candidacy = await weighCandidate(visit.scope, version, IN_A_REQUEST);
      return <PromotePage {...candidacy} runnable={canRun(version)} />;
    }),
  )
  .post(
    '/detectors/:detector/live',
    handle('manage', async (visit) => {
      const { version } = await promote(visit.scope, await versionOf(visit), IN_A_REQUEST);
      return { redirect: visit.paths.at('detectors', version.name) };
    }),
  );
