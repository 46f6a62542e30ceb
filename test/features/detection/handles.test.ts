import { createHash, createHmac } from 'node:crypto';
import { afterEach, expect, test, vi } from 'vitest';
import { inspectInteraction } from '../../../server/features/interactions/inspect.js';
import { startMasking } from '../../../server/features/privacy/settings.js';
import { exportInteractions } from '../../../server/features/revisions/revisions.js';
import { check, createHandle } from '../../../server/index.js';
import { addRecords, collect } from '../../support/records.js';
import { useWorkbench } from '../../support/workbench.js';

const bench = useWorkbench();
afterEach(() => void vi.unstubAllEnvs());

const rule = 'name: delegation\nkind: delegation';
const CALL = {
  delegation_id: 'd1',
  call_id: 'c1',
  request: { to: 'kim@example.com' },
  response: { state: 'sent', n: 1.0 },
};

function delegated(id, handle) {
  const events = [
    { type: 'tool_call', id: 'c1', name: 'send_email', arguments: CALL.request, agent: 'worker' },
    { type: 'tool_result', call_id: 'c1', content: CALL.response },
    { ...handle, consumed: true },
    { type: 'message', role: 'assistant', text: 'I have sent the email.', agent: 'parent' },
  ];
  return { id, events };
}

test('the fingerprint and the signature are as documented', () => {
  const { fingerprint, signature, signed_at, consumed } = createHandle(CALL, { key: 'k' });
  const canonical = '{"request":{"to":"kim@example.com"},"response":{"n":1,"state":"sent"}}';
  expect(fingerprint).toBe(`sha256:${createHash('sha256').update(canonical).digest('hex')}`);
  const signed = JSON.stringify({ call_id: 'c1', delegation_id: 'd1', fingerprint, signed_at });
  expect([signature, consumed]).toEqual([
    `hmac-sha256:${createHmac('sha256', 'k').update(signed).digest('hex')}`,
    false,
  ]);
});

test.each([
  ['no key', createHandle(CALL), undefined, undefined],
  ['the right key', createHandle(CALL, { key: 'k' }), 'k', undefined],
  ['a signature that nobody checks', createHandle(CALL, { key: 'k' }), undefined, undefined],
  ['another key', createHandle(CALL, { key: 'other' }), 'k', 'bad_signature'],
  ['no signature, vouching for itself', { ...createHandle(CALL), verified: true }, 'k', 'bad_signature'],
  ['another delegation', { ...createHandle(CALL, { key: 'k' }), delegation_id: 'd2' }, 'k', 'bad_signature'],
  ['another result', createHandle({ ...CALL, response: 'failed' }, { key: 'k' }), 'k', 'fingerprint_differs'],
])('a handle with %s', (_, handle, key, reason) => {
  const { verdict, findings } = check(delegated('a', handle), { rule, key });
  expect([verdict, findings[0]?.reason]).toEqual([reason ? 'unsupported' : 'supported', reason]);
});

test('signatures are checked on arrival, before masking, and survive an export', async () => {
  vi.stubEnv('SAYDO_HANDLE_KEY', 'k');
  const [scope, copy] = [await bench.project(), await bench.project()];
  await startMasking(scope);
  await addRecords(scope, [
    delegated('good', createHandle(CALL, { key: 'k' })),
    delegated('forged', createHandle(CALL, { key: 'guess' })),
  ]);
  const exported = (await collect(exportInteractions(scope, false))).join('');
  expect(exported).not.toContain('kim@example.com');
  await addRecords(copy, exported);
  vi.unstubAllEnvs();
  for (const project of [scope, copy]) {
    const verdictOn = async (id) =>
      (await inspectInteraction(project, id)).results.find(({ version }) => version.name === 'delegation')
        .result.verdict;
    expect([await verdictOn('good'), await verdictOn('forged')]).toEqual(['supported', 'unsupported']);
  }
});
