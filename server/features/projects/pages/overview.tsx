import { Router } from 'express';
import { OverviewPage, ReviewerHome, WelcomePage } from '../../../../views/projects/overview-page.js';
import { DEFAULT_QUESTION } from '../../../core/names.js';
import { masksAnything } from '../../../core/privacy.js';
import { handle } from '../../../platform/http/page.js';
import { alertStatuses } from '../../alerts/states.js';
import { resultsSoFar } from '../../detection/coverage.js';
import { IN_A_REQUEST } from '../../detection/run.js';
import { findVersion } from '../../detection/versions.js';
import { evaluate } from '../../evaluation/evaluate.js';
import { privacyOf } from '../../privacy/settings.js';
import { needsPractice } from '../../review/practice.js';
import { waitingFor } from '../../review/review-backlog.js';
import { totalInteractions } from '../../revisions/revisions.js';

export const overviewPage = Router().get(
  '/',
  handle('enter', async ({ scope, reviewer, can }) => {
    const waiting = await waitingFor(scope, reviewer, can('manage'));
    if (!can('read'))
      return <ReviewerHome waiting={waiting} practiseFirst={await needsPractice(scope, reviewer)} />;
    const interactions = await totalInteractions(scope);
    if (!interactions) return <WelcomePage masks={masksAnything(await privacyOf(scope))} />;
    const version = await findVersion(scope, DEFAULT_QUESTION);
    return (
      <OverviewPage
        project={scope.project.name}
        interactions={interactions}
        evaluation={(await evaluate(scope, version, {}, IN_A_REQUEST)).evaluation}
        {...await resultsSoFar(scope, version)}
        waiting={waiting}
        alerts={await alertStatuses(scope)}
      />
    );
  }),
);
