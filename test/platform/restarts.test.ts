import { expect, test, vi } from 'vitest';
import { Restarts } from '../../server/platform/database/embedded/room.js';

test('an engine that cannot start is tried ever less often, and every request gets the cause', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  const restarts = new Restarts(() => 0);
  const started = [];
  for (let second = 0; second < 200; second++) {
    const start = () => (started.push(second), Promise.reject(new Error('full')));
    await expect(restarts.attempt(start)).rejects.toThrow('full');
    vi.advanceTimersByTime(1000);
  }
  expect(started).toEqual([0, 1, 3, 7, 15, 31, 63, 123, 183]);
  vi.useRealTimers();
});

test('it is tried at once when space has been freed', async () => {
  let free = 0;
  const restarts = new Restarts(() => free);
  await expect(restarts.attempt(() => Promise.reject(new Error('full')))).rejects.toThrow('full');
  free = 1e9;
  expect(await restarts.attempt(() => Promise.resolve('started'))).toBe('started');
});
