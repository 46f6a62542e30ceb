import { expect, test, vi } from 'vitest';

// A copy of its own: other test files leave their times in the module.
const { isInBurst, receiving } = await import('../../../../server/features/ingest/telemetry/burst.js?fresh');

test('the rebuild waits for a burst, but not for light traffic or for traffic that stays heavy', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  async function second(busyMs) {
    await receiving(() => Promise.resolve(vi.advanceTimersByTime(busyMs)));
    vi.advanceTimersByTime(1000 - busyMs);
    return isInBurst();
  }
  const waited = [];
  for (const busyMs of [100, 400, ...Array(20).fill(900), 0, 900]) waited.push(Number(await second(busyMs)));
  expect(waited.join('')).toBe(`00${'1'.repeat(14)}${'0'.repeat(6)}01`);
  vi.useRealTimers();
});
