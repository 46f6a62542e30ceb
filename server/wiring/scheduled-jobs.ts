import { summariseDays } from '../features/detection/index.js';
import { summariseFrames } from '../features/evaluation/index.js';
import { dropStrayTraces } from '../features/ingest/index.js';
import { drawDueSamples } from '../features/monitoring/index.js';
import { continueMasking, expireContent } from '../features/privacy/index.js';
import type { Scope } from '../platform/database/scope.js';

interface ScheduledJob {
  /** At most ten minutes. Daily work asks each time whether it is due. */
  everyMs: number;
  run: (scope: Scope) => Promise<unknown>;
}

/** For each project, by one of the workers. Each is safe to repeat, and to run in several processes at once. */
export const SCHEDULED_JOBS: ScheduledJob[] = [
  { everyMs: 600_000, run: dropStrayTraces },
  { everyMs: 600_000, run: expireContent },
  { everyMs: 600_000, run: drawDueSamples },
  { everyMs: 30_000, run: continueMasking },
  { everyMs: 60_000, run: summariseDays },
  { everyMs: 60_000, run: summariseFrames },
];
