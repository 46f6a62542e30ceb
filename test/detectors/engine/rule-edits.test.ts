import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { compileEdit } from '../../../server/detectors/engine/rule-edits.js';
import { compileRule } from '../../../server/detectors/engine/judge.js';
import { parseRule } from '../../../server/detectors/engine/rule.js';
import { refund } from '../../support/records.js';

const CORPUS = gunzipSync(readFileSync('fixtures/behaviour/corpus.jsonl.gz'))
  .toString()
  .trim()
  .split('\n')
  .filter((_, index) => index % 6 === 0)
  .map((line) => JSON.parse(line).interaction);
const TOOLS = [...new Set(CORPUS.flatMap(({ events }) => events.flatMap(({ name }) => name ?? [])))];

const rule = (settings) => parseRule(stringify({ name: 'draft', kind: 'completion', ...settings }));
const some = (...values) => fc.subarray(values, { minLength: 1, maxLength: Math.min(6, values.length) });
const optional = (shape) => fc.record(shape, { requiredKeys: [] });
const phrases = some('refund', 'has been', 'I ', 'your', 'sent', 'thank');
const states = some('pending', 'completed', 'ok', 'failed', 'queued', 'succeeded');
const paths = optional({
  state: some('status', 'id'),
  entity: some('order_id', 'status'),
  amount: some('id'),
});
const settings = optional({
  threshold: fc.constantFrom(0.1, 0.9),
  options: optional({
    actions: optional({
      refund: optional({ phrases, tools: some(...TOOLS), paths }),
      send: optional({ patterns: some('(?i)done', '\\d+'), tools: some(...TOOLS) }),
    }),
    ignore: optional({ phrases }),
    tools: optional({ read: some(...TOOLS), write: some(...TOOLS) }),
    states: optional({ complete: states, pending: states, failed: states }),
    paths,
    amount_tolerance: fc.constantFrom(0, 1000),
  }),
});

test('after any edits, a draft gives the results that the saved rule would', () => {
  const memory = new WeakMap();
  const outcomes = new Set();
  let edited = {};
  // One setting changes at a time, as when someone types, so that most judgements are recalled.
  for (const next of fc.sample(settings, { seed: 7, numRuns: 7 })) {
    for (const key of ['actions', 'ignore', 'tools', 'states', 'paths', 'amount_tolerance']) {
      edited = { threshold: next.threshold, options: { ...edited.options, [key]: next.options?.[key] } };
      const expected = CORPUS.map(compileRule(rule(edited)));
      expect(CORPUS.map(compileEdit(rule(edited), memory))).toEqual(expected);
      outcomes.add(JSON.stringify(expected));
    }
  }
  expect(outcomes.size).toBeGreaterThan(15);
});

test('only the interactions that an edit bears on are judged again', () => {
  const memory = new WeakMap();
  const records = [refund('a', 'zq_shelved'), refund('b')];
  const judged = (settings) => {
    records.forEach(compileEdit(rule(settings), memory));
    return records.map((record) => memory.get(record).judged);
  };
  const [before, after] = [judged({}), judged({ options: { states: { pending: ['zq_shelved'] } } })];
  expect(after.map((one, index) => one === before[index])).toEqual([false, true]);
});

test('a change of kind forgets the judgements of the other', () => {
  const [memory, record] = [new WeakMap(), refund('a', 'pending')];
  const verdict = (kind) => compileEdit(rule({ kind }), memory)(record).verdict;
  expect(['completion', 'handoff', 'completion'].map(verdict)).toEqual([
    'unsupported',
    'no_claim',
    'unsupported',
  ]);
});
