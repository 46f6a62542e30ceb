import fc from 'fast-check';
import { it } from 'vitest';
import { KINDS } from '../../server/detectors/index.js';
import type { Event, Interaction } from '../../server/core/interaction.js';
import { ExactNumber, stringifyJson, type Json } from '../../server/core/json.js';
import { judgeChecked } from './tester.js';

const PHRASES = `Done.|Your refund is complete.|Your order was delivered on May 3.|The window is 60 days.|$120|acc_9|
I need to fix the parser.|I'm transferring you to a human.|Please refund it.|not|?|\n- |<think>|İ😀|constructor`;
const KEYS = ['__proto__', 'constructor', 'tenant', 'status', 'id', 'unit', 'command', 'app.agent.outcome'];

const text = fc
  .array(fc.oneof(fc.constantFrom(...PHRASES.split('|')), fc.string({ unit: 'binary', maxLength: 4 })), {
    maxLength: 4,
  })
  .map((parts) => parts.join(' '));
const scalar = fc.constantFrom<Json>(
  'pending',
  'completed',
  'Error',
  'a',
  'b',
  120,
  '30 days',
  null,
  true,
  new ExactNumber('9007199254740993'),
  new ExactNumber('1e999'),
);
const object = fc.dictionary(fc.constantFrom(...KEYS), fc.oneof(scalar, fc.array(scalar)), { maxKeys: 3 });
const json = fc.oneof(
  scalar,
  text,
  object,
  object.map((value) => stringifyJson(value)),
);
const maybe = <T>(value: fc.Arbitrary<T>) => fc.option(value, { nil: undefined, freq: 2 });
const word = fc.constantFrom('a', 'b', '__proto__');
const time = maybe(fc.constantFrom('2026-01-01', '2026-06-01T09:00:00Z'));
const tool = fc.constantFrom('issue_refund', 'get_order', 'transfer_to_human', 'bash', 'constructor');

const eventOf = (type: Event['type'], fields: Record<string, fc.Arbitrary<unknown>>) =>
  fc.record({ type: fc.constant(type), at: time, agent: maybe(word), ...fields }) as fc.Arbitrary<Event>;
const message = eventOf('message', {
  role: fc.constantFrom('user', 'assistant', 'assistant', 'system'),
  text,
  intent: maybe(word),
});
const event = fc.oneof(
  { weight: 4, arbitrary: message },
  { weight: 2, arbitrary: eventOf('tool_call', { id: word, name: tool, arguments: maybe(json) }) },
  {
    weight: 2,
    arbitrary: eventOf('tool_result', {
      call_id: word,
      content: maybe(json),
      truncated: maybe(fc.boolean()),
    }),
  },
  eventOf('receipt', { action: tool, entity: word, state: text, tenant: maybe(word) }),
  eventOf('retrieval', {
    fact: fc.constantFrom('window', ''),
    value: json,
    version: maybe(text),
    valid_to: time,
  }),
  eventOf('handoff', {
    id: word,
    to: fc.constantFrom('human', 'a'),
    state: fc.constantFrom('requested', 'accepted', 'rejected'),
    content: maybe(json),
  }),
  eventOf('handle', { delegation_id: word, call_id: word, fingerprint: maybe(word), consumed: fc.boolean() }),
);
const interaction: fc.Arbitrary<Interaction> = fc.record({
  id: word,
  tenant: maybe(word),
  started_at: time,
  attributes: fc.oneof(object, fc.record({ 'app.agent.outcome': scalar })),
  // Several kinds look for repetition, which chance alone seldom gives.
  events: fc
    .tuple(fc.array(event, { maxLength: 10, size: 'max' }), fc.constantFrom(1, 3))
    .map(([events, n]) => Array<Event[]>(n).fill(events).flat()),
});

it.each(KINDS)('$kind judges any valid interaction without an error', (kind) => {
  const options = kind.needsOptions ? { flag: 'size(calls) + size(attributes) < size(events)' } : {};
  fc.assert(
    fc.property(interaction, (one) => void judgeChecked(kind, one, options)),
    { seed: 11, numRuns: 150 },
  );
});
