import { Router } from 'express';
import { DetectorPage } from '../../../../views/workshop/detector-page.js';
import { DetectorsPage, type ListedDetector } from '../../../../views/workshop/detectors-page.js';
import { isRemote } from '../../../core/detector.js';
import { handle } from '../../../platform/http/page.js';
import {
  coverageOf,
  diffRules,
  findVersion,
  IN_A_REQUEST,
  listLiveChanges,
  listVersions,
  newestOfEach,
  resultsSoFar,
  selectRemoteState,
  watchedVersion,
} from '../../detection/index.js';
import { evaluate } from '../../evaluation/index.js';
import { versionBefore } from '../promote.js';
import { callsPages } from './calls.js';
import { livePages } from './live.js';
import { rulePages } from './rule.js';
import { versionsPage } from './versions.js';

export const detectorPages = Router()
  .get(
    '/detectors',
    handle('read', async ({ scope }) => {
      const [versions, detectors] = [await listVersions(scope), [] as ListedDetector[]];
      for (const newest of newestOfEach(versions)) {
        const version = watchedVersion(versions, newest.name);
        const measured =
          version.off && !isRemote(version) ? undefined : await evaluate(scope, version, {}, IN_A_REQUEST);
        const counts = version.off ? undefined : await resultsSoFar(scope, version);
        detectors.push({ version, newest, evaluation: measured?.evaluation, ...counts });
      }
      return <DetectorsPage detectors={detectors} />;
    }),
  )
  .get(
    '/detectors/:detector',
    handle('read', async ({ scope, request }) => {
      const { name } = await findVersion(scope, String(request.params.detector));
      const versions = (await listVersions(scope)).filter((version) => version.name === name);
      const history = [];
      for (const [index, version] of versions.entries()) {
        history.push({
          ...(await coverageOf(scope, version)),
          diff: diffRules(versions[index + 1]?.source, version.source),
        });
      }
      const live = { changes: await listLiveChanges(scope, name), before: await versionBefore(scope, name) };
      const remote = versions.find(isRemote);
      const state = remote && (await selectRemoteState(scope.db, remote));
      return <DetectorPage name={name} history={history} live={live} state={state} />;
    }),
  )
  .use(callsPages, livePages, rulePages, versionsPage);
