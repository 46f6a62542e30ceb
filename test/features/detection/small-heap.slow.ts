import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { serve } from '../../support/cli.js';
import { emptyDatabase } from '../../support/database.js';
import { chat, jsonLines, refund } from '../../support/records.js';

/** Takes hundreds of times the memory of the answer. */
const GREEDY = `name: greedy
kind: expression
options:
  flag: >
    [0, 1, 2, 3, 4, 5, 6, 7].map(n, answer.split("").join("${'€'.repeat(200)}")).exists(t, t.contains("?"))
`;

test('no record stops a server with a heap of 512 MB', async () => {
  const server = await serve({ ...(await emptyDatabase()).env, NODE_OPTIONS: '--max-old-space-size=512' });
  const api = async (path, body?) => {
    const reply = await fetch(
      `${server.url}/api/v1/projects/default/${path}`,
      body && { method: 'POST', body },
    );
    return reply.json();
  };
  const photo = refund('photo');
  photo.events[1].name = 'get_order';
  photo.events[2].content = { status: 'delivered', image: randomBytes(15e6).toString('base64') };
  photo.events[3].text = 'Your order was delivered.';
  await api('detectors', GREEDY);
  await api('interactions', jsonLines([photo, chat('long', 'a'.repeat(300_000)), chat('short')]));

  const waiting = async () =>
    /^saydo_waiting_revisions.* (\d+)$/m.exec(await (await fetch(`${server.url}/metrics`)).text())[1];
  await expect.poll(waiting, { timeout: 120_000, interval: 500 }).toBe('0');
  const resultOf = async (id, detector) =>
    (await api(`interactions/${id}`)).results.find((result) => result.detector === detector);
  expect(await resultOf('photo', 'unverified-fact@1')).toMatchObject({ verdict: 'supported' });
  expect(await resultOf('short', 'greedy@1')).toMatchObject({ verdict: 'supported' });
  expect(await resultOf('long', 'greedy@1')).toMatchObject({
    verdict: 'error',
    findings: [{ message: 'The detector failed: this record needs more than 512 MB of memory' }],
  });
}, 180_000);
