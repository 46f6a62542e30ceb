import { Router } from 'express';
import { OverviewPage, ReviewerHome, WelcomePage } from '../../../../views/projects/overview-page.js';
import { handle } from '../../../platform/http/page.js';
import { alertStatuses } from '../../alerts/index.js';
import { IN_A_REQUEST, listVersions, resultsSoFar, watchedVersion } from '../../detection/index.js';
import { evaluate } from '../../evaluation/index.js';
import { privacyOf } from '../../privacy/index.js';
import { needsPractice, reviewBacklogOf } from '../../review/index.js';
import { totalInteractions } from '../../revisions/index.js';

export const overviewPage = Router().get(
  '/',
  handle('enter', async ({ scope, reviewer, can }) => {
    const backlog = await reviewBacklogOf(scope, reviewer, can('manage'));
    if (!can('read'))
      return <ReviewerHome backlog={backlog} practiseFirst={await needsPractice(scope, reviewer)} />;
    const interactions = await totalInteractions(scope);
    if (!interactions) return <WelcomePage masks={(await privacyOf(scope)).personal} />;
    const version = watchedVersion(await listVersions(scope));
    return (
      <OverviewPage
        project={scope.project.name}
        interactions={interactions}
        evaluation={version.off ? undefined : (await evaluate(scope, version, {}, IN_A_REQUEST)).evaluation}
        {...await resultsSoFar(scope, version)}
        backlog={backlog}
        alerts={await alertStatuses(scope)}
      />
    );
  }),
);
