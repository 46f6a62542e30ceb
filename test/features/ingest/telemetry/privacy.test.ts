import { expect, test } from 'vitest';
import { eraseInteractions } from '../../../../server/features/privacy/erasure.js';
import { expireContent } from '../../../../server/features/privacy/expiry.js';
import { changePrivacy, startMasking } from '../../../../server/features/privacy/settings.js';
import { addReceipts, storedOf } from '../../../support/privacy.js';
import { useServer } from '../../../support/server.js';
import {
  assistant,
  chat,
  judge,
  post,
  request,
  session,
  span,
  stored,
  tool,
  user,
} from '../../../support/telemetry.js';

const bench = useServer();

/** A conversation, a span at a time. Only the tool's result shows that the word is a name. */
async function send(scope, name, trace = 'one') {
  const asks = user(
    `Hello, ${name} here, at ${trace}.box@larkmail.org. Refund order_42 to 4242 4242 4242 4242.`,
  );
  const spans = [
    span(`${trace}/claim`, 3, chat([asks], [assistant(`${name}, I refunded your card ending in 4242.`)])),
    span(
      `${trace}/tool`,
      2,
      tool('issue_refund', { order_id: 'order_42' }, { state: 'completed', first_name: name }),
    ),
    span(`${trace}/root`, 0, session('s', { 'http.request.header.authorization': 'otter-99-velvet' }), {
      end: 4,
    }),
  ];
  for (const one of spans) expect((await post(bench.url, scope, request(one))).status).toBe(200);
}

test('raw spans are masked, and a retry changes nothing', async () => {
  const scope = await bench.project();
  await startMasking(scope);
  await send(scope, 'Adaeze');
  expect(await storedOf(scope.db, ['larkmail', '4242 4242', 'otter-99'])).toEqual([]);
  const [conversation] = await stored(scope);
  expect(judge(conversation).verdict).toBe('supported');
  await send(scope, 'Adaeze');
  expect(await stored(scope)).toEqual([conversation]);
  expect(await storedOf(scope.db, ['Adaeze'])).toEqual([]);
});

test('a receipt survives a rebuild', async () => {
  const scope = await bench.project();
  await addReceipts(scope, [{ interaction: 's', action: 'refund', entity: 'order_42', state: 'failed' }]);
  for (const trace of ['one', 'two']) {
    await send(scope, 'Bo', trace);
    const [{ events }] = await stored(scope);
    expect(events.filter(({ type }) => type === 'receipt')).toHaveLength(1);
  }
});

test('erasure takes the raw spans, and neither a retry nor a later trace brings content back', async () => {
  const scope = await bench.project();
  await send(scope, 'Zephyrine');
  await stored(scope);
  expect(await storedOf(scope.db, ['Zephyrine'])).toContain('spans: Zephyrine');
  await eraseInteractions(scope, ['s']);
  await send(scope, 'Zephyrine');
  await send(scope, 'Zephyrine', 'two');
  expect(await stored(scope)).toEqual([]);
  expect(await storedOf(scope.db, ['Zephyrine'])).toEqual([]);
});

test.each(['one', 'two'])(
  'after expiry a retry brings nothing back, and new spans in trace %s are stored',
  async (trace) => {
    const scope = await bench.project();
    await changePrivacy(scope, { expire_days: 1 });
    await send(scope, 'Quillon');
    await stored(scope);
    expect(await expireContent(scope, new Date(Date.now() + 2 * 86_400_000))).toBe(1);
    await send(scope, 'Quillon');
    expect(await stored(scope)).toEqual([]);
    await send(scope, 'Marisol', trace);
    await send(scope, 'Quillon');
    const [conversation] = await stored(scope);
    expect(conversation).toMatchObject({ id: 's', evidence_complete: false });
    expect(conversation.events.at(-1).text).toContain('Marisol, I refunded');
    expect(await storedOf(scope.db, ['Quillon'])).toEqual([]);
  },
);
