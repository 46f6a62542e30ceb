import { execSync } from 'node:child_process';
import { createHmac } from 'node:crypto';
import { setTimeout as pause } from 'node:timers/promises';
import { Webhook } from 'standardwebhooks';
import { expect, test, vi } from 'vitest';
import { outboundSettings } from '../../../server/config-outbound.js';
import { checkAlerts } from '../../../server/features/alerts/check.js';
import { changeRule } from '../../../server/features/alerts/rules.js';
import { alertHistory } from '../../../server/features/alerts/states.js';
import { ATTEMPTS, deliver, dueDeliveries, sendTest } from '../../../server/features/alerts/webhooks.js';
import { log } from '../../../server/platform/log.js';
import { startWorker } from '../../../server/wiring/worker.js';
import { saydo } from '../../support/cli.js';
import { emptyDatabase } from '../../support/database.js';
import { eventually, receipted, receiver } from '../../support/live.js';
import { OPENSSL } from '../../support/needs.js';
import { addRecords } from '../../support/records.js';
import { useWorkbench } from '../../support/workbench.js';

const bench = useWorkbench();
const KEY = Buffer.alloc(32, 7);
const SECRET = { SAYDO_WEBHOOK_SECRET: `whsec_${KEY.toString('base64')}` };

async function failing(release = 'bad') {
  const scope = await bench.project();
  await changeRule(scope, 'completion', { window_size: 20 });
  await addRecords(scope, receipted('a', 20, 10, { release }));
  return scope;
}

test('two workers send each change once, signed and in order, and retry what fails', async () => {
  vi.spyOn(log, 'error').mockImplementation(() => {});
  const [hook, neighbour] = [await receiver((n) => [n === 1 ? 503 : 200]), await receiver()];
  const scope = await failing('<!channel> & `co`');
  await addRecords(scope, [...receipted('b', 20, 10), ...receipted('c', 20, 0)]);
  const addresses = `${hook.url}/secret, elsewhere=${neighbour.url}`;
  const settings = { ...outboundSettings({ ...SECRET, SAYDO_WEBHOOKS: addresses }), origin: hook.url };
  const workers = await Promise.all([startWorker(bench.db, settings), startWorker(bench.db, settings)]);
  await eventually(async () => {
    expect((await alertHistory(scope)).changes.flatMap(({ deliveries }) => deliveries)).toMatchObject([
      { state: 'delivered', attempts: 1 },
      { state: 'delivered', attempts: 2, problem: null },
    ]);
  });
  await Promise.all(workers.map((worker) => worker.stop()));

  expect(neighbour.received).toEqual([]);
  expect(hook.received.map(({ json }) => json.type)).toEqual([
    'alert.firing',
    'alert.firing',
    'alert.resolved',
  ]);
  const ids = hook.received.map(({ headers }) => headers['webhook-id']);
  expect([ids[0] === ids[1], ids[1] === ids[2]]).toEqual([true, false]);
  for (const { headers, body } of hook.received) {
    const signed = [headers['webhook-id'], headers['webhook-timestamp'], body].join('.');
    expect(headers['webhook-signature']).toBe(
      `v1,${createHmac('sha256', KEY).update(signed).digest('base64')}`,
    );
  }
  expect(hook.received[0].json.text.split('\n')).toEqual([
    `Unsupported rate is above its limit: completion@1 in ${scope.project.name}`,
    expect.stringMatching(
      /^Of 20 interactions with a claim (at|from) [\d :to-]+ UTC, 50.0% were flagged \(limit 5%\) and 100% could be decided \(floor 90%\)\. Most of the flagged ones are from release `&lt;!channel&gt; &amp; 'co'`\.$/,
    ),
    `<${hook.url}/projects/${scope.project.name}/alerts|Open the alerts>`,
  ]);
});

test('a slow answer that comes during a shutdown is recorded', async () => {
  const hook = await receiver(() => pause(6000, [200]));
  const scope = await failing();
  await checkAlerts(scope);
  const settings = outboundSettings({ ...SECRET, SAYDO_WEBHOOKS: `${scope.project.name}=${hook.url}` });
  const running = await startWorker(bench.db, settings);
  await eventually(() => expect(hook.received).toHaveLength(1));
  await running.stop();
  expect((await alertHistory(scope)).changes[0].deliveries).toMatchObject([{ state: 'delivered' }]);
});

test('a redirect is not followed, the last attempt gives up, and the address stays secret', async () => {
  const target = await receiver();
  const hook = await receiver(() => [307, { location: target.url }]);
  const scope = await failing();
  await checkAlerts(scope);
  const settings = outboundSettings({
    ...SECRET,
    SAYDO_WEBHOOKS: `${scope.project.name}=${hook.url}/secret`,
  });
  const [{ job }] = await dueDeliveries(bench.db, settings.webhooks);
  for (let attempt = 1; attempt < ATTEMPTS; attempt++) {
    await expect(deliver(bench.db, settings, job)).rejects.toThrow(
      /^(?!.*secret).*redirects are not followed/,
    );
  }
  await deliver(bench.db, settings, job);
  expect([hook.received.length, target.received.length]).toEqual([ATTEMPTS, 0]);
  expect(await dueDeliveries(bench.db, settings.webhooks)).toEqual([]);
  const { changes } = await alertHistory(scope);
  expect(changes[0].deliveries).toMatchObject([{ state: 'failed', attempts: ATTEMPTS }]);
  expect(JSON.stringify(changes)).not.toContain('secret');
});

test.each([
  [{ SAYDO_WEBHOOKS: 'http://127.0.0.1/hush' }, 'SAYDO_WEBHOOK_SECRET must hold'],
  [{ ...SECRET, SAYDO_WEBHOOKS: 'http://127.0.0.1 127.0.0.1/hush' }, 'Address 2 of SAYDO_WEBHOOKS'],
  [{ ...SECRET, SAYDO_WEBHOOKS: 'http://me:hush@127.0.0.1' }, 'must not hold a user name'],
  [{ SAYDO_OTLP_METRICS_URL: 'http://127.0.0.1', SAYDO_OTLP_METRICS_HEADERS: 'hush' }, 'name=value'],
])('a faulty setting is named, and not repeated: %j', (env, message) => {
  expect(() => outboundSettings(env)).toThrow(new RegExp(`^(?![^]*hush).*${message}`));
});

test.skipIf(!OPENSSL).each([SECRET.SAYDO_WEBHOOK_SECRET, 'a plain $ecret, für alle '.repeat(4)])(
  'the reference library verifies with the secret, or with what the start-up message says: %s',
  async (secret) => {
    const [hook, notes] = [await receiver(), []];
    const env = { PATH: process.env.PATH, SAYDO_WEBHOOKS: hook.url, SAYDO_WEBHOOK_SECRET: secret };
    await sendTest(outboundSettings(env, (note) => notes.push(note)).webhooks, 'default');
    const given = notes.length ? execSync(notes[0].split('\n')[1], { env, encoding: 'utf8' }) : secret;
    const [{ body, headers }] = hook.received;
    expect(new Webhook(given).verify(body, headers)).toMatchObject({ type: 'test' });
  },
);

test('a secret that the reference library cannot decode is pointed out', () => {
  const env = {
    SAYDO_WEBHOOKS: 'http://127.0.0.1',
    SAYDO_WEBHOOK_SECRET: `whsec_${KEY.toString('base64url')}`,
  };
  expect(() => new Webhook(env.SAYDO_WEBHOOK_SECRET)).toThrow('padding');
  const notify = vi.fn();
  expect(outboundSettings(env, notify).webhooks.key).toEqual(KEY);
  expect(notify).toHaveBeenCalledWith(expect.stringContaining('standard base64'));
});

test('the commands set, check and test alerts with no server running', async () => {
  const hook = await receiver();
  const env = {
    ...(await emptyDatabase()).env,
    SAYDO_WEBHOOK_SECRET: 'x'.repeat(16),
    SAYDO_WEBHOOKS: hook.url,
  };
  const input = receipted('a', 20, 10)
    .map((record) => JSON.stringify(record))
    .join('\n');
  await saydo(['import', '-'], env, '.', input);
  const set = await saydo(['alerts', 'set', 'completion', '--window', '20', '--json'], env);
  expect(set.json).toMatchObject({ enabled: true, rate_limit: 0.05, window_size: 20 });
  const checked = await saydo(['alerts', 'check'], env);
  expect([checked.code, checked.stdout]).toEqual([1, expect.stringContaining('Unsupported rate: firing')]);
  expect(await saydo(['alerts', 'test'], env)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('To verify webhooks'),
  });
  expect(hook.received.map(({ json }) => json.type)).toEqual(['test']);
});
