import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { withBody } from '../../server/platform/http/bodies.js';

test('an upload may be slow, and is ended after two minutes of silence', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => {
    vi.useRealTimers();
    server.close();
  });
  await once(server, 'listening');
  const client = request({ host: '127.0.0.1', port: server.address().port, method: 'POST' });
  const cutOff = once(client, 'error');
  client.flushHeaders();
  const [incoming] = await once(server, 'request');

  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  let received = '';
  const reading = withBody(incoming, async ({ bytes }) => {
    const chunks = bytes[Symbol.asyncIterator]();
    for (const text of ['a', 'b']) {
      const next = chunks.next();
      vi.advanceTimersByTime(119_000);
      client.write(text);
      received += (await next).value;
    }
    const next = chunks.next();
    vi.advanceTimersByTime(120_000);
    await next;
  });
  await expect(reading).rejects.toThrow('nothing came for two minutes');
  await cutOff;
  expect(received).toBe('ab');
});
