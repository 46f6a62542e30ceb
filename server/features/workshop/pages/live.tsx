import { Router } from 'express';
import { RunState } from '../../../../views/detection/live.js';
import { PromotePage } from '../../../../views/workshop/promote-page.js';
import { isRemote } from '../../../core/detector.js';
import { versionName } from '../../../core/names.js';
import { fromHtmx, handle, type PageContext } from '../../../platform/http/page.js';
import {
  cancelRun,
  canRun,
  coverageOf,
  findVersion,
  IN_A_REQUEST,
  isCaughtUp,
  startRun,
  switchOff,
} from '../../detection/index.js';
import { promote, previewPromotion } from '../promote.js';

const versionOf = ({ scope, request }: PageContext) => findVersion(scope, String(request.params.detector));

async function showRun(visit: PageContext) {
  const { scope, request, response, paths } = visit;
  const version = await versionOf(visit);
  const remote = isRemote(version);
  if (!fromHtmx(request))
    return { redirect: remote ? paths.calls(versionName(version)) : paths.at('detectors', version.name) };
  const coverage = await coverageOf(scope, version);
  if (remote ? !coverage.running : isCaughtUp(coverage)) response.set('HX-Refresh', 'true');
  return <RunState {...coverage} />;
}

export const livePages = Router()
  .get('/detectors/:detector/run', handle('read', showRun))
  .post(
    '/detectors/:detector/run',
    handle('manage', async (visit) => {
      // A short run ends within the request.
      await startRun(visit.scope, await versionOf(visit), { budgetMs: 1000 });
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
  .post(
    '/detectors/:detector/off',
    handle('manage', async (visit) => {
      const { name } = await versionOf(visit);
      await switchOff(visit.scope, name);
      return { redirect: visit.paths.at('detectors', name) };
    }),
  )
  .get(
    '/detectors/:detector/live',
    handle('manage', async (visit) => {
      const version = await versionOf(visit);
      const preview = await previewPromotion(visit.scope, version, IN_A_REQUEST);
      return <PromotePage {...preview} runnable={canRun(version)} />;
    }),
  )
  .post(
    '/detectors/:detector/live',
    handle('manage', async (visit) => {
      const { version } = await promote(visit.scope, await versionOf(visit), IN_A_REQUEST);
      return { redirect: visit.paths.at('detectors', version.name) };
    }),
  );
