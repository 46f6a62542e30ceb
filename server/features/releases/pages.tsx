import { Router } from 'express';
import { ReleasesPage, TooFewReleasesPage } from '../../../views/releases/releases-page.js';
import { readFields } from '../../platform/http/fields.js';
import { formProblem, handle } from '../../platform/http/page.js';
import { IN_A_REQUEST, listVersions } from '../detection/index.js';
import { selectReleases } from '../revisions/index.js';
import { compareReleases, releaseRequestSchema } from './compare.js';

export const releasePages = Router().get(
  '/releases',
  handle('read', async ({ scope, request, response }) => {
    const given = readFields(releaseRequestSchema.partial(), request.query);
    const releases = (await selectReleases(scope.db, scope.project.id)).map(({ release }) => release);
    if (releases.length < 2) return <TooFewReleasesPage only={releases[0]} />;
    // By default the newest release, against the one before it.
    const b = given.b ?? (releases.at(-1) as string);
    const asked = {
      ...given,
      a: given.a ?? ((releases[releases.indexOf(b) - 1] ?? releases[1]) as string),
      b,
    };
    const page = { releases, asked, versions: await listVersions(scope) };
    try {
      return <ReleasesPage {...page} verdict={(await compareReleases(scope, asked, IN_A_REQUEST)).verdict} />;
    } catch (error) {
      return <ReleasesPage {...page} problem={formProblem(response, error)} />;
    }
  }),
);
