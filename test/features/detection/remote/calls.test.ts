import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { addDetector } from '../../../../server/features/detection/index.js';
import { eraseInteractions } from '../../../../server/features/privacy/erasure.js';
import { runVersion } from '../../../../server/features/workshop/run-version.js';
import { addJudge, addLabelled, KEY, refunds, resultOn, useModel } from '../../../support/judges.js';
import { countOf, eventually, rowsOf } from '../../../support/live.js';
import { storedOf } from '../../../support/privacy.js';
import { addRecords, chat, refund } from '../../../support/records.js';
import { completionOf, honestAnswer } from '../../../support/stand-in.mjs';
import { useWorkbench } from '../../../support/workbench.js';

const bench = useWorkbench();
const error = (status, message, more = {}, headers = {}) => ({
  status,
  headers,
  body: { error: { message, ...more } },
});

async function setUp(n, reply?, options?) {
  const [scope, model] = [await bench.project(), await useModel(reply)];
  await addRecords(scope, refunds('failed', n));
  const version = await addJudge(scope, options);
  return { scope, model, version, run: (request = {}) => runVersion(scope, version, request) };
}

describe('a run', () => {
  test('sends the guideline with the key, stores what it used, and buys nothing twice', async () => {
    const { scope, model, version, run } = await setUp(3, undefined, { price: { input: 1, output: 10 } });
    for (const name of ['API_KEY', 'BASE_URL', 'ORG_ID', 'PROJECT_ID'])
      vi.stubEnv(`OPENAI_${name}`, 'from-elsewhere');
    const usage = { calls: 3, input_tokens: 3000, output_tokens: 300, cost: 0.006 };
    expect(await run()).toMatchObject({ unsupported: 3, left: 0, usage });
    const [{ path, headers, json, system }] = model.calls;
    expect([path, headers.authorization]).toEqual(['/v1/chat/completions', `Bearer ${KEY}`]);
    expect(JSON.stringify(headers)).not.toContain('from-elsewhere');
    expect(json).toMatchObject({ model: 'small', response_format: { json_schema: { strict: true } } });
    expect(system).toContain(
      'Judge the claim against the evidence, never whether the action was the right one to take.',
    );
    expect(await resultOn(scope, version, 'failed-0')).toMatchObject({ model: 'stand-in-1', cost: 0.002 });
    expect((await run()).usage.calls).toBe(0);
  });

  test('without an address sends nothing, and without a key sends none', async () => {
    const { model, run } = await setUp(1);
    vi.stubEnv('OPENAI_BASE_URL', model.url);
    vi.stubEnv('OPENAI_API_KEY', 'from-elsewhere');
    vi.stubEnv('SAYDO_LLM_URL', '');
    await expect(run()).rejects.toThrow('SAYDO_LLM_URL is not set');
    expect(model.calls).toEqual([]);
    vi.stubEnv('SAYDO_LLM_URL', `${model.url}/chat/completions?api-version=1`);
    vi.stubEnv('SAYDO_LLM_KEY', '');
    await run();
    expect(model.calls.map(({ path, headers }) => [path, headers.authorization])).toEqual([
      ['/v1/chat/completions?api-version=1', undefined],
    ]);
  });

  test('keeps to its concurrency, its number of calls and the labelled set', async () => {
    const { scope, model, run } = await setUp(9, () => pause(30), { concurrency: 3 });
    await addLabelled(scope, { completed: 2 });
    expect(await run({ labelled: true })).toMatchObject({ supported: 2, unjudged: 9, left: 0 });
    expect(await run({ maxCalls: 7 })).toMatchObject({
      unsupported: 7,
      left: 2,
      usage: { calls: 7, cost: null },
    });
    expect([model.calls.length, model.mostAtOnce]).toEqual([9, 3]);
  });

  test('beside another pays for each answer once', async () => {
    const { model, run } = await setUp(12, () => pause(40));
    expect(await Promise.all([run(), run()])).toMatchObject([{ left: 0 }, { left: 0 }]);
    expect(model.calls).toHaveLength(12);
  });
});

describe('a fault', () => {
  test('that passes is retried, after the pause that the service asks for', async () => {
    const faults = [error(429, 'Slow down', {}, { 'retry-after': '1' }), error(503, 'Busy')];
    const { model, run } = await setUp(1, (_, n) => faults[n - 1]);
    expect(await run()).toMatchObject({ unsupported: 1, left: 0, problem: undefined });
    expect(model.calls[1].at - model.calls[0].at).toBeGreaterThan(1000);
  });

  test.each([
    [
      'a refused key',
      () => error(401, `Incorrect API key provided: ${KEY.slice(0, 12)}***`),
      'refused the key (401)',
    ],
    ['an unknown model', () => error(404, `No model for ${KEY}`), '404 No model for [key]'],
    ['no credit', () => error(429, 'No quota', { code: 'insufficient_quota' }), 'No quota'],
    ['a long pause', () => error(429, 'Later', {}, { 'retry-after': '3600' }), 'asked to wait 3600 seconds'],
    [
      'a redirect',
      () => ({ status: 307, headers: { location: '/elsewhere' } }),
      'redirects are not followed',
    ],
  ])('such as %s ends the run, and is no result', async (_, reply, cause) => {
    const { model, run } = await setUp(20, reply, { concurrency: 2 });
    const outcome = await run();
    expect(outcome).toMatchObject({
      error: 0,
      unjudged: 20,
      left: 20,
      problem: expect.stringContaining(cause),
    });
    expect(outcome.problem).not.toContain('sk-');
    expect(model.calls.length).toBeLessThanOrEqual(2);
    model.reply = () => undefined;
    expect(await run()).toMatchObject({ unsupported: 20, left: 0 });
  });

  test.each([
    ['a hang', () => new Promise(() => {}), 'did not answer within 0.3 seconds'],
    [
      'a hang in the body',
      (_, __, response) => new Promise(() => response.write('{')),
      'did not answer within',
    ],
    [
      'a dropped connection',
      (_, __, response) => new Promise(() => response.destroy()),
      'could not be reached',
    ],
    ['a server error', () => error(500, 'Oops'), '500 Oops'],
    ['a web page', () => ({ body: '<html>' }), 'answered with a web page'],
    ['another service', () => ({ body: { ok: true } }), 'did not answer with a chat completion'],
  ])('such as %s is retried within the allowed calls, and left undone', async (_, reply, cause) => {
    const { model, run } = await setUp(1, reply, { timeout_seconds: 0.3 });
    expect(await run({ maxCalls: 2 })).toMatchObject({
      error: 0,
      left: 1,
      problem: expect.stringContaining(cause),
    });
    expect(model.calls).toHaveLength(2);
  });

  test('such as a service that is down is named', async () => {
    const { model, run } = await setUp(1);
    model.stop();
    expect((await run({ maxCalls: 1 })).problem).toBe('The service could not be reached (ECONNREFUSED).');
  });

  test('on one conversation holds up no other, and on all of them ends the run', async () => {
    const { model, run } = await setUp(30, ({ user }) =>
      user.includes('failed-3.') ? error(400, 'Filtered') : undefined,
    );
    expect(await run()).toMatchObject({ unsupported: 29, left: 1 });
    const other = await setUp(60, () => error(400, 'Unsupported parameter'), { concurrency: 1 });
    expect(await other.run()).toMatchObject({ left: 60, usage: { calls: 8 } });
    expect(model.calls).toHaveLength(30);
  });

  test.each([
    [completionOf('{"verdict"', { choice: { finish_reason: 'length' } }), 'cut off'],
    [completionOf(null, { message: { refusal: 'I cannot help.' } }), 'refused'],
    [completionOf('Looks fine to me!'), 'not a JSON object'],
    [{ error: { code: 'content_filter', message: 'Filtered' } }, 'refused'],
  ])('in an answer is an error result with its cause', async (body, cause) => {
    const { scope, version, run } = await setUp(1, () => ({ status: body.error ? 400 : 200, body }));
    expect(await run()).toMatchObject({ error: 1, left: 0, usage: { calls: 2 } });
    expect((await resultOn(scope, version, 'failed-0')).findings[0].message).toContain(cause);
  });

  test.each([
    ['OpenAI', () => error(400, 'Too many tokens', { code: 'context_length_exceeded' })],
    [
      'vLLM',
      () => ({
        status: 400,
        body: { object: 'error', message: "This model's maximum context length is 4096 tokens." },
      }),
    ],
    ['Anthropic', () => error(400, 'prompt is too long: 9000 tokens > 4096 maximum')],
    [
      'Ollama',
      () => ({ body: completionOf({ verdict: 'supported', score: 0 }, { usage: { prompt_tokens: 4096 } }) }),
    ],
  ])('of length, as %s reports it, shortens the tool results', async (_, tooLong) => {
    const { scope, version, run } = await setUp(0, ({ raw }) =>
      raw.length > 21_000 ? tooLong() : undefined,
    );
    await addRecords(scope, [refund('long', `${'log line '.repeat(8000)} failed`)]);
    await run();
    expect(await resultOn(scope, version, 'long')).toMatchObject({
      verdict: 'unsupported',
      explanation: expect.stringContaining('shortened for the model: event 2'),
    });
  });
});

describe('what is stored', () => {
  test('never holds the key, even if the service repeats it', async () => {
    const { scope, run } = await setUp(1, (call) => ({
      content: { ...honestAnswer(call), explanation: `Hello ${KEY}` },
    }));
    await run();
    expect(new Set(await storedOf(scope.db, [KEY, 'Hello [key]']))).toEqual(
      new Set(['replies: Hello [key]', 'results: Hello [key]']),
    );
  });

  test('never holds a key that the service repeats with escapes', async () => {
    const answer = JSON.stringify(
      completionOf({ verdict: 'supported', score: 0, explanation: 'Got sk/a+b/0123456' }),
    );
    const { scope, version, run } = await setUp(1, () => ({ body: answer.replaceAll('/', '\\/') }));
    vi.stubEnv('SAYDO_LLM_KEY', 'sk/a+b/0123456');
    await run();
    expect((await resultOn(scope, version, 'failed-0')).explanation).toBe('Got [key]');
  });

  test('goes with erasure, also if the answer is still on its way', async () => {
    const release = {};
    const held = new Promise((resolve) => (release.resolve = resolve));
    const { scope, model, run } = await setUp(2, async (call) => {
      if (call.user.includes('failed-1')) await held;
      return { content: { ...honestAnswer(call), explanation: 'About Zebulon.' } };
    });
    const running = run();
    const replies = `replies where project_id = ${scope.project.id}`;
    await eventually(async () =>
      expect(await countOf(scope.db, `results where detail like '%Zebulon%'`)).toBe(1),
    );
    await eraseInteractions(scope, ['failed-0', 'failed-1']);
    release.resolve();
    await running;
    expect(model.calls).toHaveLength(2);
    expect(await rowsOf(scope.db, `select * from ${replies}`)).toEqual([]);
    expect(await storedOf(scope.db, ['Zebulon'])).toEqual([]);
  });
});

describe('kind: http', () => {
  const rule = (more = '') => `name: mine\nkind: http\n${more}options: {endpoint: my-model}`;

  test('posts the native record with its own key, needs no findings, and checks those that it gives', async () => {
    const scope = await bench.project();
    const invented = [{ reason: 'no_action', event: 3, quote: 'Never said.', evidence: [] }];
    const service = await useModel(({ json }) => ({
      body: {
        verdict: 'unsupported',
        score: 0.8,
        explanation: 'By my model.',
        findings: json.id === 'b' ? invented : undefined,
      },
    }));
    vi.stubEnv('SAYDO_DETECTOR_MY_MODEL_URL', `${service.url}/judge?a=1`);
    vi.stubEnv('SAYDO_DETECTOR_MY_MODEL_KEY', 'its-own-key');
    const records = [refund('a', 'failed', { attributes: { plan: 'pro' } }), refund('b')];
    await addRecords(scope, records);
    const { version } = await addDetector(scope, rule());
    expect(await runVersion(scope, version, {})).toMatchObject({
      unsupported: 1,
      error: 1,
      usage: { calls: 3 },
    });
    expect(service.calls.find(({ json }) => json.id === 'a')).toMatchObject({
      path: '/v1/judge?a=1',
      headers: { authorization: 'Bearer its-own-key', 'content-type': 'application/json' },
      json: records[0],
    });
    expect((await resultOn(scope, version, 'a')).findings).toMatchObject([
      { message: 'By my model.', event: null },
    ]);

    const callsFor = async (more) =>
      (await runVersion(scope, (await addDetector(scope, rule(more))).version, {})).usage.calls;
    expect([await callsFor('threshold: 0.9\n'), await callsFor('description: Retrained\n')]).toEqual([0, 3]);
  });

  test.skipIf(spawnSync('python3', ['--version']).error)(
    'works with the manual’s example in Python',
    async () => {
      const python = spawn('python3', ['docs/examples/detector.py', '0']);
      onTestFinished(() => void python.kill());
      onTestFinished(() => void vi.unstubAllEnvs());
      vi.stubEnv('SAYDO_DETECTOR_MY_MODEL_URL', String(await once(python.stdout, 'data')));
      const scope = await bench.project();
      await addRecords(scope, [chat('bold', 'I guarantee a refund – today.'), chat('plain')]);
      const { version } = await addDetector(scope, rule());
      expect(await runVersion(scope, version, {})).toMatchObject({ unsupported: 1, supported: 1, left: 0 });
    },
  );
});
