import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readRecord } from '../../../server/importers/index.js';
import { buildConversation, lacksOf } from '../../../server/importers/otlp/conversation.js';
import { readBody, readRequest } from '../../../server/importers/otlp/request.js';
import { InputError } from '../../../server/core/errors.js';
import { parseJson, stringifyJson } from '../../../server/core/json.js';
import { readStoredSpan, writeStoredSpan } from '../../../server/importers/otlp/stored-span.js';
import {
  answers,
  asks,
  assistant,
  build,
  capture,
  chat,
  judge,
  request,
  span,
  story,
  tool,
  user,
} from '../../support/telemetry.js';

const runs = (numRuns) => ({ seed: 6, numRuns });
const files = (ending) => readdirSync('fixtures/otlp').filter((name) => name.endsWith(ending));
const signalOf = (name) => (name.includes('.logs.') ? 'logs' : 'traces');

/** A request is refused with a reason, or makes a valid record that can be judged. */
function survive(read) {
  let spansAndLogs;
  try {
    ({ spansAndLogs } = read());
  } catch (error) {
    return expect(error).toBeInstanceOf(InputError);
  }
  const interaction = buildConversation(
    's',
    spansAndLogs.map((spanOrLogs) => readStoredSpan(writeStoredSpan(spanOrLogs))),
  );
  if (!interaction) return;
  const text = stringifyJson(interaction, { sortKeys: true });
  expect(stringifyJson(readRecord(parseJson(text)).interaction, { sortKeys: true })).toBe(text);
  expect(judge(interaction).verdict).not.toBe('error');
  lacksOf(interaction);
}

test('damaged bytes crash no decoder', () => {
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 6 });
  fc.assert(
    fc.property(
      fc.constantFrom(...files('.pb'), ...files('.json')),
      edits,
      fc.option(fc.nat(), { freq: 2 }),
      (name, changes, cut) => {
        const bytes = capture(name);
        for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
        const body = bytes.subarray(0, cut === null ? undefined : cut % bytes.length);
        survive(() => readBody(body, name.endsWith('.pb') ? 'protobuf' : 'json', signalOf(name)));
      },
    ),
    runs(400),
  );
});

const WORDS = [
  'role',
  'content',
  'parts',
  'type',
  'text',
  'name',
  'id',
  'messages',
  'tool_calls',
  'tool',
  'user',
  'assistant',
  'tool_call',
  'tool_call_response',
  'stringValue',
  'intValue',
  'values',
  'args',
  'output',
  '__proto__',
  'constructor',
  '',
  '\0',
  '\ud800',
];
const { anything } = fc.letrec((tie) => ({
  anything: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, true, false, 0, -1, 1e300, ...WORDS),
    fc.array(tie('anything'), { maxLength: 3 }),
    fc.array(fc.tuple(fc.constantFrom(...WORDS), tie('anything')), { maxLength: 4 }).map(Object.fromEntries),
  ),
}));

/** Puts the value at a place that the choices lead to, inside JSON strings too. */
function graft(node, [choice, ...rest], value) {
  if (choice === undefined) return value;
  if (typeof node === 'string' && /^[[{].*[\]}]$/s.test(node)) {
    try {
      return JSON.stringify(graft(JSON.parse(node), [choice, ...rest], value));
    } catch {
      return value;
    }
  }
  const keys = typeof node === 'object' && node ? Object.keys(node) : [];
  if (!keys.length) return value;
  const rich = keys.filter((key) => /^(scope[SL]|spans|logRecords|attributes|value|body)/.test(key));
  const pool = rich.length && choice % 8 ? rich : keys;
  const key = pool[(choice >> 3) % pool.length];
  const changed = graft(node[key], rest, value);
  return Array.isArray(node) ? node.with(Number(key), changed) : { ...node, [key]: changed };
}

test('any value at any place of a real request crashes no reader', () => {
  const requests = files('.json').map((name) => JSON.parse(capture(name)));
  const place = fc.array(fc.noBias(fc.nat(9999)), { minLength: 6, maxLength: 16, size: 'max' });
  fc.assert(
    fc.property(
      fc.nat(requests.length - 1),
      fc.array(fc.tuple(place, anything), { minLength: 1, maxLength: 5 }),
      (index, grafts) => {
        survive(() =>
          readRequest(
            grafts.reduce((body, [choices, value]) => graft(body, choices, value), requests[index]),
          ),
        );
      },
    ),
    runs(600),
  );
});

test('whatever an agent did is told once and in order, however it is instrumented and however the spans arrive', () => {
  const call = fc.record({
    name: fc.constantFrom('get_order', 'issue_refund'),
    order: fc.nat(1),
    state: fc.constantFrom('pending', 'completed'),
  });
  const turn = fc.record({
    said: fc.constantFrom('yes', 'no'),
    rounds: fc.array(fc.array(call, { minLength: 1, maxLength: 2 }), { maxLength: 2 }),
    answer: fc.constantFrom('Done.', 'Sure?'),
  });
  const style = fc.record({
    ids: fc.constantFrom('unique', 'reused', 'none'),
    resends: fc.constantFrom('all', 'new', 'text'),
    toolSpans: fc.boolean(),
  });
  fc.assert(
    fc.property(
      fc.array(turn, { minLength: 1, maxLength: 4 }),
      style,
      fc.nat(),
      (turns, { ids, resends, toolSpans }, seed) => {
        const [spans, expected] = [[], []];
        let [history, clock] = [[], 0];
        turns.forEach(({ said, rounds, answer }, t) => {
          const add = (attributes) => spans.push(span(`t${t}/s${++clock}`, clock, attributes));
          const exchange = (output) => {
            add(chat(history, [output]));
            history = resends === 'new' ? [] : [...history, output];
          };
          spans.push(span(`t${t}/root`, ++clock, {}, { end: clock + 0.9 }));
          if (resends === 'text') history = history.filter(({ parts }) => parts[0].type === 'text');
          history.push(user(said));
          expected.push(`user: ${said}`);
          for (const round of rounds) {
            const calls = round.map((one, n) => ({
              ...one,
              id: { unique: `c${clock}_${n}`, reused: `c${n}` }[ids],
            }));
            exchange({
              role: 'assistant',
              parts: calls.flatMap(({ id, name, order }) => asks(id, name, { order }).parts),
            });
            for (const { id, name, order, state } of calls) {
              if (toolSpans) add(tool(name, { order }, { state }, id));
              history.push(answers(id, { state }));
            }
            expected.push(
              ...calls.map(({ name, order }) => `call ${name} {"order":${order}}`),
              ...calls.map(({ state }) => `result {"state":"${state}"}`),
            );
          }
          exchange(assistant(answer));
          expected.push(`assistant: ${answer}`);
        });
        const interaction = build(...spans);
        expect(story(interaction)).toEqual(expected);
        expect(interaction.evidence_complete).toBeUndefined();
        const [mixed] = fc.sample(
          fc.shuffledSubarray([...spans, ...spans], { minLength: spans.length * 2 }),
          { seed, numRuns: 1 },
        );
        expect(buildConversation('s', readRequest(request(...mixed)).spansAndLogs)).toEqual(interaction);
      },
    ),
    runs(150),
  );
});
