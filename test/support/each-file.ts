// Test files share a worker's modules, which are slow to load. This keeps one file's state from the next.
import { afterAll, vi } from 'vitest';
import { beginReviewRequest, setReviewersPresent } from '../../server/platform/review-priority.js';
import { cleanUp } from './cleanup.js';

afterAll(async () => {
  vi.useRealTimers();
  await cleanUp();

  // The last review request now ended long ago, so bulk work takes its usual batches again.
  vi.spyOn(performance, 'now').mockReturnValue(-Infinity);
  beginReviewRequest()();
  setReviewersPresent(false);

  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});
