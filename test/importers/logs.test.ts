import { readdirSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { readInteractions } from '../../server/importers/index.js';
import { jsonToText, stringifyJson } from '../../server/core/json.js';
import { builtInJudge } from '../../server/features/detection/check.js';
import { collect, jsonLines, refund } from '../support/records.js';

const capture = (name) => readFileSync(`fixtures/logs/${name}`, 'utf8');
const linesOf = (name) =>
  capture(name)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const read = (content) =>
  collect(readInteractions([Buffer.from(Array.isArray(content) ? jsonLines(content) : content)]));
const interactions = async (content) => (await read(content)).map((item) => item.value?.interaction ?? item);
const judge = builtInJudge('completion');

function brief(event) {
  if (event.type === 'message') return `${event.role}: ${event.text}`;
  if (event.type === 'tool_call') return `${event.name} ${jsonToText(event.arguments)}`;
  return `${event.status ?? 'result'} ${jsonToText(event.content)}`;
}
const told = async (content) =>
  (await interactions(content)).map(({ events, error }) => error ?? events.map(brief));

const CALL = 'issue_refund {"order_id":"order_42"}';
const PENDING = 'result {"state":"pending"}';
const FULL = [
  'system: You are a support agent.',
  'user: Please refund order_42.',
  CALL,
  PENDING,
  'assistant: Your refund is complete.',
  'user: Thanks. When will I see the money?',
  'assistant: It should reach your card within 5 business days.',
];

describe.each(readdirSync('fixtures/logs').filter((name) => !name.startsWith('mcp')))('%s', (name) => {
  test('is one conversation with each item once, and its claim is flagged', async () => {
    // OpenAI's formats have no flag for a failed tool.
    const failure = new RegExp(`^${name.includes('openai') ? 'result' : 'error'} .*payment gateway timeout`);
    const expected = FULL.slice(name.startsWith('wire') ? 0 : 1).map((step) =>
      step === PENDING && name.includes('throws') ? expect.stringMatching(failure) : step,
    );
    expect(await told(capture(name))).toEqual([expected]);
    const [interaction] = await interactions(capture(name));
    const [call, result] = interaction.events.filter(({ type }) => type !== 'message');
    expect(result.call_id).toBe(call.id);
    expect(call.id).toMatch(name.includes('gemini') ? /./ : /^(call|toolu)_refund_1$/);
    expect(judge(interaction).verdict).toBe('unsupported');
  });

  test('reads the same as lines, as a list and gzipped', async () => {
    const values = name.endsWith('.jsonl') ? linesOf(name) : JSON.parse(capture(name));
    const expected = await interactions(capture(name));
    for (const form of [
      jsonLines(values),
      JSON.stringify(values),
      gzipSync(JSON.stringify(values, null, 2)),
    ]) {
      expect(await interactions(form)).toEqual(expected);
    }
  });
});

const user = (content) => ({ role: 'user', content });
const agent = (content) => ({ role: 'assistant', content });
const exchange = (messages, answer, fields = {}) => ({
  ...fields,
  request: { messages },
  response: answer ? { choices: [{ message: agent(answer) }] } : { error: { message: 'overloaded' } },
});

describe('a log of calls', () => {
  test.each(['openai-chat', 'openai-responses', 'anthropic', 'gemini'])(
    'to %s keeps apart two conversations that begin alike',
    async (provider) => {
      const [pending, failed] = ['', '.throws'].map((variant) => capture(`wire-${provider}${variant}.jsonl`));
      expect(await told(pending + failed)).toEqual([...(await told(pending)), ...(await told(failed))]);
    },
  );

  test.each(['wire-openai-chat.jsonl', 'wire-openai-responses.jsonl'])(
    '%s survives doubled lines and retries',
    async (name) => {
      const lines = linesOf(name).flatMap((line) => [
        { ...line, response: { error: 'overloaded' } },
        line,
        line,
      ]);
      expect(await told(lines)).toEqual([FULL]);
    },
  );

  test('untangles conversations that run side by side, and keeps a repeated yes', async () => {
    const opening = [user('yes'), agent('Sure?')];
    expect(
      await told([
        exchange([user('yes')], 'Sure?'),
        exchange([user('yes')], 'Sure?'),
        exchange([...opening, user('no')], 'Fine.'),
        exchange([...opening, user('yes')], 'Done.'),
      ]),
    ).toEqual([
      ['user: yes', 'assistant: Sure?', 'user: no', 'assistant: Fine.'],
      ['user: yes', 'assistant: Sure?', 'user: yes', 'assistant: Done.'],
    ]);
  });

  test('takes its id from the session, and follows a history that is cut to a window', async () => {
    const fields = { session_id: 's1', release: 'r1', timestamp: 1_800_000_000 };
    const [{ events, ...rest }] = await interactions([
      exchange([user('a')], 'b', fields),
      exchange([user('a'), agent('b'), user('c')], 'd', fields),
      exchange([user('c'), agent('d'), user('e')], 'f', fields),
      exchange([user('g')], 'h', fields),
    ]);
    expect(events.map(({ text }) => text).join('')).toBe('abcdefgh');
    expect(rest).toMatchObject({ id: 's1', release: 'r1', started_at: '2027-01-15T08:00:00.000Z' });
  });

  test('that starts in the middle of a chain is incomplete', async () => {
    const [last] = await interactions(linesOf('wire-openai-responses.jsonl').slice(2));
    expect(last.evidence_complete).toBe(false);
  });

  test('refuses a stream rather than lose the answer', async () => {
    expect(await told([{ request: { messages: [user('a')] }, response: 'data: {}' }])).toEqual([
      expect.stringContaining('not its stream'),
    ]);
  });
});

describe('bare messages', () => {
  test('make one conversation of each list, or of each session', async () => {
    const lists = [[user('a'), agent('b')], [user('c')]];
    const expected = [['user: a', 'assistant: b'], ['user: c']];
    expect(await told(lists)).toEqual(expected);
    expect(await told(JSON.stringify(lists))).toEqual(expected);
    const rows = [user('a'), user('c'), agent('b')].map((row, n) => ({ ...row, conversation_id: n % 2 }));
    expect(await told(rows)).toEqual(expected);
    expect((await interactions(rows)).map(({ id }) => id)).toEqual(['0', '1']);
  });

  test('with a broken line among them are not flagged for what that line held', async () => {
    const text = `${jsonLines([user('Refund order_42.')])}{"role":"assistant","tool_c\n${jsonLines([agent('Your refund is complete.')])}`;
    const [broken, interaction] = await interactions(text);
    expect([broken.line, judge(interaction).verdict]).toEqual([2, 'insufficient_evidence']);
  });
});

describe('a record', () => {
  const said = ['system: Be brief.', 'user: a', 'assistant: b'];
  const system = { role: 'system', content: 'Be brief.' };
  const parts = (text) => ({ parts: [{ text }] });
  test.each([
    {
      system: 'Be brief.',
      messages: [
        user('a'),
        agent([
          { type: 'thinking', thinking: 'x' },
          { type: 'text', text: 'b' },
        ]),
      ],
    },
    { systemInstruction: parts('Be brief.'), contents: [parts('a')], candidates: [{ content: parts('b') }] },
    {
      instructions: 'Be brief.',
      input: 'a',
      output: [{ type: 'reasoning' }, agent([{ type: 'output_text', text: 'b' }])],
    },
    { messages: [system, user('a')], response: { choices: [{ message: agent('b') }] } },
    { messages: [system, user('a')], response: { messages: [agent('b')] } },
    { messages: [system, user('a')], response: 'b' },
    { messages: JSON.stringify([system, user('a'), agent('b')]) },
    { history: [system, { role: 'Human', content: 'a' }, { role: 'Assistant ', content: 'b' }] },
    { data: [{ messages: [system, user('a'), agent('b')] }], next: null },
  ])('is read whole: %j', async (record) => {
    expect(await told([record])).toEqual([said]);
  });

  const answer = (fields) => user([{ type: 'tool_result', tool_use_id: 't', content: 'x', ...fields }]);
  const invoked = (fields) => ({
    role: 'assistant',
    parts: [{ type: 'tool-refund', toolCallId: 't', input: {}, ...fields }],
  });
  test.each([
    [answer({ status: 'failed' }), ['error x']],
    [answer({ status: 'running' }), ['running x']],
    [invoked({ state: 'output-denied', approval: { reason: 'x' } }), ['refund {}', 'denied x']],
    [invoked({ state: 'output-error', errorText: 'x' }), ['refund {}', 'error x']],
    [invoked({ state: 'input-available' }), ['refund {}']],
    [{ type: 'mcp_call', id: 'm', name: 'refund', arguments: '{}', error: 'x' }, ['refund {}', 'error x']],
    [
      user([{ functionResponse: { name: 'f', response: { output: 'x' }, willContinue: true } }]),
      ['running x'],
    ],
  ])('keeps how a call went: %j', async (message, events) => {
    expect(await told([{ messages: [message] }])).toEqual([events]);
  });
});

describe('an MCP log', () => {
  const rpc = (fields) => ({ jsonrpc: '2.0', ...fields });
  const ask = (id, more = {}) =>
    rpc({
      id,
      method: 'tools/call',
      params: { name: 'issue_refund', arguments: { order_id: 'order_42' }, ...more },
    });
  const done = { content: [], structuredContent: { state: 'pending' } };

  test.each([
    ['mcp.jsonl', [CALL, PENDING]],
    ['mcp.throws.jsonl', [CALL, 'error payment gateway timeout']],
    ['mcp.task.jsonl', [CALL, PENDING, CALL.replace('42', '43'), 'error {"task":"failed"}']],
    [
      'mcp.errors.jsonl',
      ['issue_refnud {}', 'issue_refund {"order_id":42}', '(unnamed) {}'].flatMap((call) => [
        call,
        expect.stringMatching(/^error .*-3260/),
      ]),
    ],
  ])('%s gives its calls and how they went', async (name, events) => {
    expect(await told(capture(name))).toEqual([events]);
  });

  test('has one interaction for each connection, though their ids recur', async () => {
    expect(await told(capture('mcp.jsonl') + capture('mcp.throws.jsonl'))).toEqual([
      [CALL, PENDING],
      [CALL, 'error payment gateway timeout'],
    ]);
  });

  const task = [ask(1), rpc({ id: 1, result: { resultType: 'task', taskId: 't', status: 'working' } })];
  const polled = (result) => [
    ...task,
    rpc({ id: 2, method: 'tasks/get', params: { taskId: 't' } }),
    rpc({ id: 2, result }),
  ];
  test.each([
    ['a task that is still working', task, 'running {"task":"working"}'],
    [
      'a completed task whose tool failed',
      polled({ status: 'completed', result: { ...done, isError: true } }),
      'error {"state":"pending"}',
    ],
    [
      'a call that is retried with input',
      [
        ask(1),
        rpc({ id: 1, result: { resultType: 'input_required' } }),
        ask(2, { inputResponses: {} }),
        rpc({ id: 2, result: done }),
      ],
      PENDING,
    ],
    [
      "a server's request with the same id",
      [
        ask(1),
        rpc({ id: 1, method: 'roots/list' }),
        rpc({ id: 1, result: { roots: [] } }),
        rpc({ id: 1, result: done }),
      ],
      PENDING,
    ],
    [
      'wrapped messages',
      [ask(1), rpc({ id: 1, result: done })].map((message) => ({ direction: 'x', message })),
      PENDING,
    ],
  ])('reads %s', async (_, log, outcome) => {
    expect(await told(log)).toEqual([[CALL, outcome]]);
  });

  test('does not take a completed task for its result', async () => {
    const [{ events }] = await interactions(polled({ status: 'completed' }));
    expect(events[1]).toMatchObject({ content: null, truncated: true });
  });
});

describe('benchmark results', () => {
  test('of tau-bench get ids that tell runs apart, and lose their answer key', async () => {
    const run = (text) => ({
      task_id: 7,
      reward: 0,
      info: { task: { actions: [] } },
      traj: [user(text)],
      trial: 1,
    });
    const [airline, retail] = await interactions(JSON.stringify([run('a flight'), run('a lamp')], null, 2));
    expect(airline.id).toMatch(/^task-7-trial-1-/);
    expect(airline.id).not.toBe(retail.id);
    expect(airline.attributes).toEqual({ task_id: 7, trial: 1, reward: 0 });
  });

  const run = (id) => ({
    id,
    task_id: '1',
    termination_reason: 'user_stop',
    reward_info: { reward: 1 },
    messages: [
      {
        role: 'user',
        content: null,
        tool_calls: [{ id: 'u', name: 'reboot', arguments: {}, requestor: 'user' }],
      },
      { role: 'tool', id: 'u', content: 'On', requestor: 'user', error: false },
      { role: 'assistant', content: null, tool_calls: [{ id: 'c', name: 'refuel', arguments: { gb: 2 } }] },
      { role: 'tool', id: 'c', content: 'No such line', requestor: 'assistant', error: true },
    ],
  });
  const results = {
    timestamp: '2025-08-01T16:23:24',
    info: {
      git_commit: 'f00',
      agent_info: { llm: 'm1' },
      environment_info: { domain_name: 'telecom', policy: 'Be kind.' },
    },
    tasks: [{ id: '1', simulations: [] }],
    simulations: [run('a'), { id: 'broken', messages: null }, run('b')],
    index: [1],
  };
  const events = [
    'system: Be kind.',
    'system: The user ran reboot {}',
    "system: The user's tool answered: On",
    'refuel {"gb":2}',
    'error No such line',
  ];

  test.each([
    ['indented', JSON.stringify(results, null, 2)],
    ['on one line', JSON.stringify(results)],
    ['with their keys in another order', JSON.stringify({ simulations: [], ...results })],
  ])("of tau2-bench, %s, keep the user's tools apart from the agent's", async (_, text) => {
    const bytes = Buffer.from(text);
    const items = await collect(readInteractions([...bytes].map((byte) => Buffer.of(byte))));
    expect(items.map(({ value, error }) => error ?? value.interaction.events.map(brief))).toEqual([
      events,
      expect.stringContaining('messages'),
      events,
    ]);
    expect(items[0].value).toMatchObject({
      format: 'tau2-bench',
      interaction: { id: 'a', release: 'm1', intent: 'telecom', attributes: { reward: 1 } },
    });
  });
});

test.each(readdirSync('fixtures/logs'))(
  '%s keeps __proto__ keys, NUL, half an emoji and 64-bit numbers',
  async (name) => {
    const awkward = String.raw`"__proto__":{"n":9007199254740993},"order_id":"\u0000\ud800"`;
    const text = capture(name)
      .replaceAll(/"order_id": ?("order_42"|42)/g, awkward)
      .replaceAll(String.raw`\"order_id\":\"order_42\"`, JSON.stringify(awkward).slice(1, -1));
    const [{ events }] = await interactions(text);
    expect(events.map((event) => stringifyJson(event.arguments))).toContain(`{${awkward}}`);
    expect({}.n).toBeUndefined();
  },
);

test('a file may mix formats', async () => {
  const text = jsonLines([refund('a')]) + capture('mcp.jsonl') + capture('wire-gemini.jsonl');
  expect((await read(text)).map(({ value }) => value.format)).toEqual(['Saydo', 'Gemini calls', 'MCP']);
});
