// The page on which a remote version is run, after it has shown what that will cost.
import { Router } from 'express';
import { z } from 'zod';
import { CallsPage } from '../../../../views/workshop/calls-page.js';
import { isRemote } from '../../../core/detector.js';
import { InputError, NotFoundError } from '../../../core/errors.js';
import { numberFromText } from '../../../core/fields.js';
import { versionName } from '../../../core/names.js';
import { readFields } from '../../../platform/http/fields.js';
import { handle, type PageContext } from '../../../platform/http/page.js';
import {
  coverageOf,
  estimateRun,
  findVersion,
  IN_A_REQUEST,
  loadJudge,
  requestRun,
  runDetector,
  selectRemoteState,
  settingsProblem,
} from '../../detection/index.js';
import { keptFromJudge } from '../judge-trial.js';
import { openRevisions } from '../run-version.js';

const startSchema = z.object({
  which: z.enum(['labelled', 'all']),
  /** How many the page showed. Whatever has arrived since, the run takes no more. */
  most: numberFromText(z.int().min(0)),
});

async function remoteVersion({ scope, request }: PageContext) {
  const version = await findVersion(scope, String(request.params.detector));
  if (!isRemote(version)) throw new NotFoundError(`${versionName(version)} calls no service.`);
  return { version, judge: await loadJudge(scope, version) };
}

export const callsPages = Router()
  .get(
    '/detectors/:detector/calls',
    handle('read', async (visit) => {
      const [{ scope }, { version, judge }] = [visit, await remoteVersion(visit)];
      await runDetector(scope, version, IN_A_REQUEST);
      const coverage = await coverageOf(scope, version);
      const estimate = async (labelled: boolean) =>
        estimateRun(scope, judge, await openRevisions(scope, version, labelled));
      return (
        <CallsPage
          coverage={coverage}
          options={judge.rule.options}
          estimates={
            coverage.running ? undefined : { labelled: await estimate(true), all: await estimate(false) }
          }
          state={await selectRemoteState(scope.db, version)}
          kept={await keptFromJudge(scope, judge)}
          unset={settingsProblem(judge.rule.options)}
        />
      );
    }),
  )
  .post(
    '/detectors/:detector/calls',
    handle('manage', async (visit) => {
      const [{ scope, request, paths }, { version, judge }] = [visit, await remoteVersion(visit)];
      const { which, most } = readFields(startSchema, request.body);
      const unset = settingsProblem(judge.rule.options);
      if (unset) throw new InputError(unset);
      await requestRun(
        scope,
        version,
        (await openRevisions(scope, version, which === 'labelled')).slice(0, most),
      );
      return { redirect: paths.calls(versionName(version)) };
    }),
  );
