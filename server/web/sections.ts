import { peoplePages } from './accounts/people.js';
import { tokenPages } from './accounts/tokens.js';
import { auditPage } from './audit.js';
import { agreementPages } from './agreement.js';
import { alertPages } from './alerts.js';
import { connectPages } from './connect.js';
import { detectorPages } from './detectors.js';
import { disputePages } from './disputes.js';
import { evaluationPages } from './evaluate.js';
import { importPages } from './imports.js';
import { interactionPages } from './interactions.js';
import { inboxPages } from './inbox.js';
import { instrumentationPage } from './instrumentation.js';
import { monitorPage } from './monitor.js';
import { standingPages } from './standing.js';
import { overviewPage } from './overview.js';
import { practicePages } from './practice.js';
import { privacyPages } from './privacy.js';
import { questionPages } from './questions.js';
import { queuePages } from './queues.js';
import { receiptPages } from './receipts.js';
import { reportPages } from './reports.js';
import { reviewPages } from './review.js';
import { secondLookPages } from './second-look.js';

/** The pages inside a project. */
export const SECTIONS = [
  overviewPage,
  importPages,
  interactionPages,
  queuePages,
  reviewPages,
  practicePages,
  disputePages,
  agreementPages,
  secondLookPages,
  questionPages,
  detectorPages,
  evaluationPages,
  reportPages,
  monitorPage,
  inboxPages,
  instrumentationPage,
  standingPages,
  alertPages,
  connectPages,
  privacyPages,
  receiptPages,
  peoplePages,
  tokenPages,
  auditPage,
];
