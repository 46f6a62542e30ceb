import { setTimeout as pause } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { waitForReviewers, beginReviewRequest } from '../../server/platform/review-priority.js';

test('bulk work waits for a reviewer, but not for ever', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  async function goesOnAfter(change) {
    let waiting = true;
    const turn = waitForReviewers().then(() => (waiting = false));
    await pause(20);
    expect(waiting).toBe(true);
    change();
    await turn;
  }
  const release = beginReviewRequest();
  await goesOnAfter(() => vi.advanceTimersByTime(1000));
  await goesOnAfter(() => {
    release();
    vi.advanceTimersByTime(50);
  });
  vi.useRealTimers();
});
