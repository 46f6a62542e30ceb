import type { Migration } from 'kysely';
import * as spine from './001-spine.js';
import * as accounts from './002-accounts.js';
import * as teamReview from './003-team-review.js';
import * as draws from './004-draws.js';
import * as spans from './005-spans.js';
import * as privacy from './006-privacy.js';
import * as imports from './007-imports.js';
import * as live from './008-live.js';
import * as monitor from './009-monitor.js';
import * as scale from './010-scale.js';
import * as masking from './011-masking.js';
import * as sameEvidence from './012-same-evidence.js';
import * as settling from './013-settling.js';
import * as searchAndOff from './014-search-and-off.js';
import * as importSubjects from './015-import-subjects.js';
import * as traceDefaults from './016-trace-defaults.js';
import * as explanations from './017-explanations.js';
import * as remoteDetectors from './018-remote-detectors.js';
import * as speed from './019-speed.js';

/** In order. A released migration is never edited, and none imports application code. */
export const MIGRATIONS: Record<string, Migration> = {
  '001-spine': spine,
  '002-accounts': accounts,
  '003-team-review': teamReview,
  '004-draws': draws,
  '005-spans': spans,
  '006-privacy': privacy,
  '007-imports': imports,
  '008-live': live,
  '009-monitor': monitor,
  '010-scale': scale,
  '011-masking': masking,
  '012-same-evidence': sameEvidence,
  '013-settling': settling,
  '014-search-and-off': searchAndOff,
  '015-import-subjects': importSubjects,
  '016-trace-defaults': traceDefaults,
  '017-explanations': explanations,
  '018-remote-detectors': remoteDetectors,
  '019-speed': speed,
};
