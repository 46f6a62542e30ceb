import { auditPage } from '../features/accounts/pages/audit.js';
import { peoplePages } from '../features/accounts/pages/people.js';
import { tokenPages } from '../features/accounts/pages/tokens.js';
import { alertPages } from '../features/alerts/pages.js';
import { evaluationPages } from '../features/evaluation/pages.js';
import { rebuildTraces } from '../features/ingest/index.js';
import { connectPages } from '../features/ingest/pages/connect.js';
import { importPages } from '../features/ingest/pages/imports.js';
import { ratingPages } from '../features/ingest/pages/ratings.js';
import { receiptPages } from '../features/ingest/pages/receipts.js';
import { interactionPages } from '../features/interactions/pages.js';
import { questionPages } from '../features/labels/pages.js';
import { inboxPages } from '../features/monitoring/pages/inbox.js';
import { instrumentationPage } from '../features/monitoring/pages/instrumentation.js';
import { monitorPage } from '../features/monitoring/pages/monitor.js';
import { standingPages } from '../features/monitoring/pages/standing-queues.js';
import { privacyPages } from '../features/privacy/pages.js';
import { overviewPage } from '../features/projects/pages/overview.js';
import { releasePages } from '../features/releases/pages.js';
import { reportPages } from '../features/reports/pages.js';
import { agreementPages } from '../features/review/pages/agreement.js';
import { disputePages } from '../features/review/pages/disputes.js';
import { practicePages } from '../features/review/pages/practice.js';
import { queuePages } from '../features/review/pages/queues.js';
import { reviewPages } from '../features/review/pages/review.js';
import { secondLookPages } from '../features/review/pages/second-look.js';
import { detectorPages } from '../features/workshop/pages/detectors.js';

/** The pages inside a project. */
export const SECTIONS = [
  overviewPage,
  importPages,
  ratingPages,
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
  releasePages,
  reportPages,
  monitorPage,
  inboxPages,
  instrumentationPage,
  standingPages,
  alertPages,
  connectPages,
  privacyPages(rebuildTraces),
  receiptPages,
  peoplePages,
  tokenPages,
  auditPage,
];
