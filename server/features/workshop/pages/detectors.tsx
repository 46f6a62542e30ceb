import { Router } from 'express';
import { DetectorPage, DetectorsPage } from '../../../../views/workshop/detectors-page.js';
import { handle } from '../../../platform/http/page.js';
import {
  coverageOf,
  diffRules,
  findVersion,
  IN_A_REQUEST,
  listLiveChanges,
  listVersions,
  newestOfEach,
} from '../../detection/index.js';
import { evaluate } from '../../evaluation/index.js';
import { versionBefore } from '../promote.js';
import { livePages } from './live.js';
import { rulePages } from './rule.js';
import { versionsPage } from './versions.js';

export const detectorPages = Router()
  .get(
    '/detectors',
    handle('read', async ({ scope }) => {
      const detectors = [];
      for (const newest of newestOfEach(await listVersions(scope))) {
        detectors.push({
          version: newest,
          evaluation: (await evaluate(scope, newest, {}, IN_A_REQUEST)).evaluation,
        });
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
      return <DetectorPage name={name} history={history} live={live} />;
    }),
  )
  .use(livePages, rulePages, versionsPage);
