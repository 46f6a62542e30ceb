import { Router } from 'express';
import { OverviewPage, ReviewerHome } from '../../../../views/projects/overview-page.js';
import { WelcomePage } from '../../../../views/projects/welcome-page.js';
import { handle } from '../../../platform/http/page.js';
import { alertStatuses } from '../../alerts/index.js';
import {
  IN_A_REQUEST,
  listVersions,
  pickVersion,
  resultsSoFar,
  watchedVersion,
} from '../../detection/index.js';
import { evaluate, findExamples } from '../../evaluation/index.js';
import { privacyOf } from '../../privacy/index.js';
import { recentReleases } from '../../releases/index.js';
import { needsPractice, reviewBacklogOf } from '../../review/index.js';
import { totalInteractions } from '../../revisions/index.js';

const EXAMPLES = 3;

export const overviewPage = Router().get(
  '/',
  handle('enter', async ({ scope, reviewer, can }) => {
    const backlog = await reviewBacklogOf(scope, reviewer, can('manage'));
    if (!can('read'))
      return <ReviewerHome backlog={backlog} practiseFirst={await needsPractice(scope, reviewer)} />;
    const interactions = await totalInteractions(scope);
    if (!interactions) return <WelcomePage masks={(await privacyOf(scope)).personal} />;
    const versions = await listVersions(scope);
    const version = watchedVersion(versions);
    const found = version.off ? undefined : await evaluate(scope, version, {}, IN_A_REQUEST);
    const measured = found && {
      evaluation: found.evaluation,
      examples: await findExamples(scope, [version], found.scored, EXAMPLES),
    };
    return (
      <OverviewPage
        project={scope.project.name}
        interactions={interactions}
        newest={pickVersion(versions, version.name)}
        measured={measured}
        releases={await recentReleases(scope, version)}
        {...await resultsSoFar(scope, version)}
        backlog={backlog}
        alerts={await alertStatuses(scope)}
      />
    );
  }),
);
