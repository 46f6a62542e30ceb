import { describe, expect, test } from 'vitest';
import { buildConversation } from '../../../server/importers/otlp/conversation.js';
import { readRequest } from '../../../server/importers/otlp/request.js';
import { findGaps } from '../../../server/core/calls.js';
import {
  answers,
  ASK,
  asks,
  assistant,
  build,
  chat,
  CLAIM,
  hex,
  judge,
  keyValues,
  ORDER,
  refundTurn,
  request,
  session,
  span,
  story,
  system,
  tool,
  user,
} from '../../support/telemetry.js';

const alone = (name, at, attributes, options) => span(`${name}/root`, at, attributes, options);
const [ASKED, CALLED, CLAIMED] = [
  'user: Please refund order_42.',
  'call issue_refund {"order_id":"order_42"}',
  'assistant: Your refund is complete.',
];
const gapsOf = (interaction) => interaction.attributes['saydo.gaps'];
const CALL = asks('c1', 'issue_refund', ORDER);

describe('history', () => {
  const turns = [
    user('yes'),
    assistant('Sure?'),
    user('yes'),
    assistant('Sure?'),
    user('yes'),
    assistant('Fine.'),
  ];
  test.each([
    ['whole', Infinity],
    ['a window', 3],
    ['only what is new', 1],
  ])('a user can say yes three times when each call resends %s', (_, size) => {
    const spans = [1, 3, 5].map((n) =>
      alone(`t${n}`, n, chat([system('Be brief.'), ...turns.slice(0, n).slice(-size)], [turns[n]])),
    );
    expect(story(build(...spans))).toEqual([
      'system: Be brief.',
      ...turns.map(({ role, parts }) => `${role}: ${parts[0].content}`),
    ]);
  });

  test('a failed call that is tried again, and a classifier before the answer, ask the question once', () => {
    const failed = { status: { code: 2, message: 'overloaded' } };
    const interaction = build(
      span('t/root', 0, {}, { end: 9 }),
      span('t/route', 1, chat([system('Classify.'), ASK], [assistant('refund')])),
      span('t/first', 2, chat([system('Help.'), ASK]), failed),
      span('t/second', 3, chat([system('Help.'), ASK], [CLAIM])),
    );
    expect(story(interaction).filter((line) => line.startsWith('user'))).toEqual([ASKED]);
    expect(judge(interaction).verdict).toBe('unsupported');
  });

  test('a call id that comes again is another call, with its own result', () => {
    const [failed, paid] = [answers('c1', 'Error: timeout'), answers('c1', { state: 'completed' })];
    for (const inputs of [
      [[ASK], [failed], [paid]],
      [[ASK], [ASK, CALL, failed], [ASK, CALL, failed, CALL, paid]],
    ]) {
      const interaction = build(
        ...[CALL, CALL, CLAIM].map((output, n) => alone(`t${n}`, n, chat(inputs[n], [output]))),
      );
      expect(story(interaction)).toEqual([
        ASKED,
        CALLED,
        'result Error: timeout',
        CALLED,
        'result {"state":"completed"}',
        CLAIMED,
      ]);
    }
  });

  test('within one millisecond the history gives the order', () => {
    const result = answers('c1', { state: 'pending' });
    const interaction = build(
      span('t/a', 0, chat([ASK, CALL, result], [CLAIM]), { end: 0 }),
      span('t/b', 0, tool('issue_refund', ORDER, { state: 'pending' }), { end: 0 }),
      span('t/c', 0, chat([ASK], [CALL]), { end: 0 }),
      span('t/root', 0, {}, { end: 0 }),
    );
    expect(story(interaction)).toEqual([ASKED, CALLED, 'result {"state":"pending"}', CLAIMED]);
  });

  test('an answer that the application tidied before resending it is one answer', () => {
    const interaction = build(
      alone('a', 0, chat([user('Context: none. Question: Hours?')], [assistant('We open at nine. [1]')])),
      alone(
        'b',
        1,
        chat([user('Hours?'), assistant('We open at nine.'), user('Thanks')], [assistant('Welcome.')]),
      ),
    );
    expect(story(interaction)).toHaveLength(4);
    expect(gapsOf(interaction)).toBeUndefined();
  });

  test('further answers are alternatives, and reasoning is not said', () => {
    const candidate = (text) => ({
      finish_reason: 'stop',
      parts: [
        { type: 'reasoning', content: 'It is refunded.' },
        { type: 'text', content: text },
      ],
    });
    expect(story(build(alone('t', 0, chat([ASK], [candidate('I will look.'), candidate('Done.')]))))).toEqual(
      [ASKED, 'assistant: I will look.'],
    );
  });

  test('a call that two instrumentations recorded counts once, nested or side by side', () => {
    const said = chat([ASK], [CLAIM]);
    expect(story(build(span('t/root', 0, said, { end: 2 }), span('t/inner', 0.5, said)))).toEqual([
      ASKED,
      CLAIMED,
    ]);
    const scopeSpans = ['a', 'b'].map((name) => ({ scope: { name }, spans: [alone(name, 0, said)] }));
    expect(
      story(buildConversation('s', readRequest({ resourceSpans: [{ scopeSpans }] }).spansAndLogs)),
    ).toEqual([ASKED, CLAIMED]);
  });
});

describe('tool spans', () => {
  test('parallel calls without ids get their own results', () => {
    const both = {
      role: 'assistant',
      parts: ['order_1', 'order_2'].flatMap(
        (order_id) => asks(undefined, 'issue_refund', { order_id }).parts,
      ),
    };
    const { events } = build(
      span('t/root', 0, {}, { end: 9 }),
      span('t/ask', 1, chat([ASK], [both])),
      span('t/second', 2, tool('issue_refund', { order_id: 'order_2' }, 'second')),
      span('t/first', 3, tool('issue_refund', { order_id: 'order_1' }, 'first')),
    );
    const resultOf = ({ id }) => events.find(({ call_id }) => call_id === id).content;
    expect(events.filter(({ type }) => type === 'tool_call').map(resultOf)).toEqual(['first', 'second']);
  });

  test('a tool that ends after the claim does not back it', () => {
    const [claim, , root] = refundTurn('t', 's', 'completed');
    const slow = span('t/tool', 2, tool('issue_refund', ORDER, { state: 'completed' }), { end: 3.9 });
    expect(story(build(claim, slow, root))).toEqual([ASKED, CALLED, CLAIMED, 'result {"state":"completed"}']);
    expect(judge(build(...refundTurn('t', 's', 'completed'))).verdict).toBe('supported');
  });

  test('a result that is cut off is marked, unless the history has it whole', () => {
    const cut = span('t/tool', 2, tool('issue_refund', ORDER, '{"order":{"id":42},"state":"pen', 'c1'));
    const [claim, , root] = refundTurn('t', 's');
    expect(build(claim, cut, root).events[2].truncated).toBe(true);
    const whole = span('t/claim', 3, chat([ASK, CALL, answers('c1', { state: 'pending' })], [CLAIM]));
    expect(findGaps(build(whole, cut, root))).toEqual([]);
  });

  test('a model inside a tool makes no claims, but its calls are evidence', () => {
    const inside = { parent: 'tool' };
    const interaction = build(
      span('t/root', 0, {}, { end: 9 }),
      span('t/ask', 0, chat([ASK], [asks('d1', 'ask_billing', {})])),
      span('t/tool', 1, tool('ask_billing', {}, 'ok', 'd1'), { end: 5 }),
      span('t/sub1', 2, chat([user('Refund it')], [CALL]), inside),
      span(
        't/sub2',
        3,
        chat([user('Refund it'), CALL, answers('c1', { state: 'failed' })], [assistant('Refunded.')]),
        inside,
      ),
      span('t/claim', 6, chat([ASK, asks('d1', 'ask_billing', {}), answers('d1', 'ok')], [CLAIM])),
    );
    expect(story(interaction)).toEqual([
      ASKED,
      'call ask_billing {}',
      CALLED,
      'result {"state":"failed"}',
      'result ok',
      CLAIMED,
    ]);
  });

  test("an agent's own answer counts where no model gave it", () => {
    const agent = span(
      't/root',
      0,
      { ...chat([ASK], [CLAIM]), 'gen_ai.operation.name': 'invoke_agent' },
      { end: 9 },
    );
    const run = span('t/tool', 2, tool('issue_refund', ORDER, { state: 'pending' }));
    const expected = [ASKED, CALLED, 'result {"state":"pending"}', CLAIMED];
    expect(story(build(agent, run))).toEqual(expected);
    expect(story(build(agent, run, span('t/ask', 1, chat([ASK], [CALL]))))).toEqual(expected);
  });
});

describe('older GenAI conventions', () => {
  const event = (name, attributes) => ({ name, attributes: keyValues(attributes) });
  const messages = (role, content) => [{ role, content }];
  test.each([
    [
      'one event for the prompt',
      [
        event('gen_ai.content.prompt', { 'gen_ai.prompt': messages('user', 'Hi') }),
        event('gen_ai.content.completion', { 'gen_ai.completion': messages('assistant', 'Hello') }),
      ],
    ],
    [
      'span events',
      [
        event('gen_ai.user.message', { content: [{ text: 'Hi' }] }),
        event('gen_ai.choice', { message: [{ text: 'Hello' }] }),
      ],
    ],
    [
      'span events with a body',
      [
        event('gen_ai.user.message', { 'gen_ai.event.content': { content: 'Hi' } }),
        event('gen_ai.choice', { 'gen_ai.event.content': { message: { content: 'Hello' } } }),
      ],
    ],
    [
      'a details event',
      [
        event(
          'gen_ai.client.inference.operation.details',
          chat([{ ...user('Hi'), role: 'Human' }], [assistant('Hello')]),
        ),
      ],
    ],
  ])('%s', (_, events) => {
    expect(story(build(alone('t', 0, {}, { events })))).toEqual(['user: Hi', 'assistant: Hello']);
  });

  test('log records that a batch boundary split join up in either order', () => {
    const record = (name, content) => ({
      traceId: hex('t', 32),
      spanId: hex('t/root', 16),
      timeUnixNano: '1',
      eventName: `gen_ai.${name}`,
      body: { kvlistValue: { values: keyValues({ [name === 'choice' ? 'message' : 'content']: content }) } },
    });
    const logs = (...logRecords) =>
      readRequest({ resourceLogs: [{ scopeLogs: [{ logRecords }] }] }).spansAndLogs;
    const [first, second] = [
      logs(record('system.message', 'S'), record('user.message', 'A')),
      logs(record('user.message', 'B'), record('choice', 'C')),
    ];
    const spans = readRequest(request(alone('t', 0, {}))).spansAndLogs;
    for (const spansAndLogs of [
      [first, second, spans],
      [second, spans, first, second],
    ]) {
      expect(story(buildConversation('s', spansAndLogs.flat()))).toEqual([
        'system: S',
        'user: A',
        'user: B',
        'assistant: C',
      ]);
    }
  });
});

describe('gaps', () => {
  const [claim, , root] = refundTurn('t', 's');
  const VOUCHED = { 'app.agent.evidence_complete': true };

  test('a claim with no action is flagged only once its trace is whole', () => {
    expect(judge(build(claim, root)).verdict).toBe('unsupported');
    const { verdict, findings } = judge(build(claim));
    expect(verdict).toBe('insufficient_evidence');
    expect(findings[0].message).toContain('part of a trace has not arrived');
  });

  test('an orphan is kept, and no word of the application makes up for its parent', () => {
    const orphan = span('t/claim', 3, { ...chat([ASK], [CLAIM]), ...VOUCHED }, { parent: 'lost' });
    expect(build(orphan, root)).toMatchObject({ evidence_complete: false, events: [{}, {}] });
  });

  test('a parent in another process is a gap unless the application rules it out', () => {
    const entry = (attributes) => span('t/root', 0, attributes, { parent: 'gateway', flags: 0x301, end: 4 });
    expect(gapsOf(build(claim, entry({})))).toEqual(['missing_spans']);
    expect(judge(build(claim, entry(VOUCHED))).verdict).toBe('unsupported');
  });

  test('a later turn is not flagged for the tools of an earlier one that has not arrived', () => {
    const later = alone(
      'u',
      10,
      chat([ASK, CLAIM, user('Sure?')], [assistant('Yes, your refund is complete.')]),
    );
    expect(judge(build(later)).verdict).toBe('insufficient_evidence');
    expect(judge(build(later, ...refundTurn('t', 's', 'completed'))).verdict).toBe('supported');
    const chained = {
      'openinference.span.kind': 'LLM',
      'input.value': { input: 'Sure?', previous_response_id: 'r1' },
      'output.value': 'Your refund is complete.',
    };
    expect(gapsOf(build(alone('u', 10, chained)))).toEqual(['earlier_turns']);
  });

  test('the application can declare a gap, in text too', () => {
    const declared = span(
      't/root',
      0,
      { 'langfuse.observation.metadata.app.agent.evidence_complete': 'false' },
      { end: 4 },
    );
    expect(findGaps(build(claim, declared))).toEqual([
      { kind: 'declared', message: 'the application marked this record as incomplete' },
    ]);
  });

  test('spans that are their own ancestors are read, as incomplete', () => {
    const circle = [
      span('t/a', 0, chat([ASK], [CLAIM]), { parent: 'b' }),
      span('t/b', 0, {}, { parent: 'a' }),
    ];
    expect(gapsOf(build(...circle))).toEqual(['missing_spans']);
  });
});

test('a trace of other work makes no conversation', () => {
  expect(build(alone('t', 0, { 'http.route': '/health', 'session.id': 'browser' }))).toBeUndefined();
});

test('tenant, release and the agents of a team are read', () => {
  const agent = (name) => ({ 'gen_ai.operation.name': 'invoke_agent', 'gen_ai.agent.name': name });
  const interaction = build(
    span('t/root', 0, session('s', { 'app.tenant': 'acme', 'app.agent.release': 7, ...agent('triage') }), {
      end: 9,
    }),
    span('t/billing', 1, agent('billing'), { end: 5 }),
    span('t/claim', 2, chat([ASK], [CLAIM]), { parent: 'billing' }),
  );
  expect(interaction).toMatchObject({
    tenant: 'acme',
    release: '7',
    events: [{ role: 'user' }, { agent: 'billing', at: '2026-01-05T09:00:02.500Z' }],
  });
});

describe('Langfuse', () => {
  const generation = (name, at, messages, output, more = {}) =>
    alone(name, at, {
      ...session('s'),
      'langfuse.observation.type': 'generation',
      'langfuse.observation.input': JSON.stringify({ messages }),
      'langfuse.observation.output': output,
      ...more,
    });
  const asked = { role: 'user', content: 'Please refund order_42.' };

  test('a streamed tool call, which has no role and no id, is that call and no answer', () => {
    const refund = { function: { name: 'issue_refund', arguments: JSON.stringify(ORDER) } };
    const history = [
      asked,
      { role: 'assistant', tool_calls: [{ id: 'c1', ...refund }] },
      { role: 'tool', tool_call_id: 'c1', content: '{"state":"pending"}' },
    ];
    const { events } = build(
      generation('a', 0, [asked], JSON.stringify({ tool_calls: [refund] })),
      generation('b', 5, history, 'Your refund is complete.'),
    );
    expect(events.map(({ type }) => type)).toEqual(['message', 'tool_call', 'tool_result', 'message']);
    expect(events[2].call_id).toBe(events[1].id);
  });

  test.each(['{"status":"done"}', '{"tool_calls":3}'])('the answer %s stays text', (text) => {
    expect(build(generation('a', 0, [asked], text)).events[1]).toMatchObject({ role: 'assistant', text });
  });

  test.each([String, JSON.stringify])('metadata reads the same whether or not it is JSON: %#', (encode) => {
    const metadata = {
      'langfuse.trace.metadata.app.agent.release': encode('2026.10'),
      'langfuse.trace.metadata.app.tenant': encode('acme'),
      'langfuse.observation.metadata.app.agent.evidence_complete': encode('false'),
    };
    expect(build(generation('a', 0, [asked], 'Hello.', metadata))).toMatchObject({
      release: '2026.10',
      tenant: 'acme',
      evidence_complete: false,
    });
  });
});
