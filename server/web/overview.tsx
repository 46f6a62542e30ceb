import { Router } from 'express';
import { OverviewPage, ReviewerHome, WelcomePage } from '../../views/pages/overview.js';
import { DEFAULT_QUESTION } from '../model/names.js';
import { masksAnything } from '../model/privacy.js';
import { alertStatuses } from '../workflows/alerts/states.js';
import { findVersion } from '../workflows/detectors.js';
import { evaluate } from '../workflows/evaluate.js';
import { totalInteractions } from '../workflows/interactions.js';
import { needsPractice } from '../workflows/practice.js';
import { privacyOf } from '../workflows/privacy.js';
import { IN_A_REQUEST, resultsSoFar } from '../workflows/run.js';
import { waitingFor } from '../workflows/waiting.js';
import { handle } from './page.js';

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
        evaluation={await evaluate(scope, version, {}, IN_A_REQUEST)}
        {...await resultsSoFar(scope, version)}
        waiting={waiting}
        alerts={await alertStatuses(scope)}
      />
    );
  }),
);
