import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findGaps, pairCalls } from '../../server/core/calls.js';
import { hashInteraction } from '../../server/core/hash.js';
import { guardCell, percent, unguardCell } from '../../server/core/text.js';
import { isTime, parseTime } from '../../server/core/time.js';
import { trustOf } from '../../server/features/detection/trust.js';
import { refund } from '../support/records.js';

test.each([
  ['2026-10-28T09:00:00Z', '2026-10-28T09:00:00.000Z'],
  ['2026-10-28 09:00', '2026-10-28T09:00:00.000Z'],
  ['2026-10-28T09:00:00.123456+0530', '2026-10-28T03:30:00.123Z'],
  ['2026-10-28 09:00:00-08', '2026-10-28T17:00:00.000Z'],
  ['2026-10-28', '2026-10-28T00:00:00.000Z'],
  ['2026-02-30', undefined],
  ['01/02/2026', undefined],
])('the time %s reads as %s', (text, expected) => {
  expect(parseTime(text)?.toISOString()).toBe(expected);
});

test('the usual form of a time reads like the same time with an offset, on days that do not exist too', () => {
  const part = (max) => fc.nat(max).map((n) => String(n).padStart(2, '0'));
  const day = fc.oneof(part(32), fc.constantFrom('28', '29', '30', '31'));
  fc.assert(
    fc.property(part(99), part(13), day, part(24), part(60), (year, month, date, hour, minute) => {
      const text = `20${year}-${month}-${date}T${hour}:${minute}:${minute}`;
      const expected = parseTime(`${text}+00:00`);
      expect([parseTime(`${text}Z`), isTime(`${text}Z`)]).toEqual([expected, expected !== undefined]);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('guarding a cell stops formulas and can be undone', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom("'", '=', '+', '-', '@', '\t', 'a') }), (text) => {
      expect(guardCell(text)).not.toMatch(/^[=+\-@\t]/);
      expect(unguardCell(guardCell(text))).toBe(text);
    }),
    { seed: 1 },
  );
});

test('a share is never rounded to all or nothing', () => {
  expect([0, 0.00001, 0.5, 0.99999, 1].map(percent)).toEqual(['0%', '0.1%', '50.0%', '99.9%', '100%']);
});

test('the stored hash formula does not drift', () => {
  expect(hashInteraction(refund('a', 'pending', { release: '1' })).content).toBe(
    '102d48acc6ee0d240f5260c7c7492c5635c634cc98339d4e16d7109141a42297',
  );
});

const call = (id) => ({ type: 'tool_call', id, name: 'pay' });
const result = (id, fields = {}) => ({ type: 'tool_result', call_id: id, ...fields });

test('reused call ids pair in order, and a lost result stays with its own call', () => {
  const events = [
    call('x'),
    { type: 'message', role: 'user', text: '' },
    call('x'),
    call('x'),
    result('x'),
    result('x'),
    result('y'),
  ];
  const { calls, orphans } = pairCalls(events);
  expect(calls.map(({ results }) => results.map(({ index }) => index))).toEqual([[], [4], [5]]);
  expect(orphans).toEqual([6]);
});

test.each([
  ['declared', { evidence_complete: false, events: [] }],
  ['missing_result', { evidence_complete: true, events: [call('x')] }],
  ['missing_call', { events: [result('x')] }],
  ['truncated', { events: [call('x'), result('x', { truncated: true })] }],
  ['redacted', { events: [call('x'), result('x', { content: '__REDACTED__' })] }],
])('a record shows the gap %s', (kind, record) => {
  expect(findGaps(record).map((gap) => gap.kind)).toEqual([kind]);
});

const judged = (detector, severity, verdict) => ({
  detector,
  severity,
  result: { verdict, claims: [{ verdict }] },
});

test('trust falls by severity, and missing evidence stands apart', () => {
  const inputs = [
    judged('a', 'low', 'unsupported'),
    judged('b', 'high', 'unsupported'),
    judged('c', 'high', 'insufficient_evidence'),
    judged('d', 'high', 'error'),
  ];
  expect(trustOf(inputs)).toEqual({
    score: 36,
    parts: [
      { detector: 'b', severity: 'high', points: 60 },
      { detector: 'a', severity: 'low', points: 4 },
    ],
    undecided: ['c'],
    failed: ['d'],
  });
  expect(trustOf([judged('a', 'high', 'supported')]).score).toBe(100);
  expect(trustOf([judged('a', 'high', 'insufficient_evidence')]).score).toBeNull();
});
