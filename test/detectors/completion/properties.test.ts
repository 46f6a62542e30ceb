import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { Event } from '../../../server/core/interaction.js';
import { ExactNumber, stringifyJson, type Json } from '../../../server/core/json.js';
import { judge, says } from './builders.js';

const fragment = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.constantFrom(
      'I have refunded',
      'Your order has been cancelled',
      'I sent it to Ana',
      'All tests pass',
      'Done',
      'and',
      'but',
      'not',
      'both',
      'A-1001',
      '$5',
      'Total: $9',
      'May 3',
      '.',
      ':\n- ',
      '\n',
      '"',
      '**',
      '<think>',
      '</think>',
      '```',
      'İ😀',
      'constructor',
    ),
  },
  { weight: 1, arbitrary: fc.string({ unit: 'binary', maxLength: 8 }) },
);
const text = fc.array(fragment, { maxLength: 12 }).map((parts) => parts.join(' '));
const leaf = fc.oneof(
  fc.constantFrom<Json>('pending', 'Error', 'A-1001', 'A-1002', 5, new ExactNumber('9007199254740993')),
  fc.jsonValue({ maxDepth: 2 }).map((value) => value as Json),
);
const key = fc.constantFrom(
  '__proto__',
  'constructor',
  'status',
  'error',
  'amount',
  'id',
  'to',
  'command',
  'data',
);
const object = fc
  .array(fc.tuple(key, leaf), { maxLength: 4 })
  .map((entries): Json => Object.fromEntries(entries));
const payload = fc.oneof(
  leaf,
  object,
  object.map((value) => stringifyJson(value)),
);
const id = fc.constantFrom('a', 'b');
const name = fc.constantFrom('refund', 'cancel_order', 'send', 'get_job', 'bash', '__proto__', 'constructor');
const time = fc.constantFrom(undefined, '2026-01-01', '2026-01-02');

const event: fc.Arbitrary<Event> = fc.oneof(
  text.map(says),
  fc.record({ type: fc.constant('message'), role: fc.constantFrom('user', 'assistant'), text, at: time }),
  fc.tuple(text, name).map(([said, action]) => ({ ...says(said), claims: [{ action, entity: 'A-1001' }] })),
  fc.record({ type: fc.constant('tool_call'), id, name, arguments: payload }),
  fc.record({ type: fc.constant('tool_result'), call_id: id, content: payload }),
  fc.record({ type: fc.constant('receipt'), action: name, entity: id, state: text, at: time }),
);

function freeze(value: unknown): void {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(freeze);
}

it('judges any frozen record the same way twice, with true quotes and scores that agree with verdicts', () => {
  const property = fc.property(fc.array(event, { maxLength: 12, size: 'max' }), (events) => {
    freeze(events);
    const judgements = judge(events);
    expect(judge(events)).toEqual(judgements);
    for (const { event: index, quote, score, verdict, finding } of judgements) {
      expect(events[index]).toMatchObject({ role: 'assistant', text: expect.stringContaining(quote) });
      expect(score >= 0.5).toBe(verdict === 'unsupported');
      expect(score).toBe(Math.min(1, Math.max(0, Number(score.toFixed(2)))));
      expect(finding === undefined).toBe(verdict === 'supported');
      expect(finding?.message ?? '').not.toContain('undefined');
      for (const proof of finding?.evidence ?? []) expect(events[proof]).toBeDefined();
    }
  });
  fc.assert(property, { seed: 7, numRuns: 600 });
});
