import { expect, test } from 'vitest';
import { z } from 'zod';
import { chat, jsonLines, refund } from '../support/records.js';
import { useServer } from '../support/server.js';

const bench = useServer();

/** Calls a route, and checks the reply against the schema that the OpenAPI document gives for it. */
async function client() {
  const { project } = await bench.project();
  const { paths } = await (await fetch(`${bench.url}/api/v1/openapi.json`)).json();
  const used = new Set();
  async function call(path, body?) {
    const method = body === undefined ? 'get' : 'post';
    const address = new URL(path, `${bench.url}/api/v1/projects/${project.name}/`);
    const response = await fetch(address, body === undefined ? {} : { method: 'POST', body });
    const text = await response.text();
    const template = Object.keys(paths).find((known) =>
      new RegExp(`^${known.replace(/\{\w+\}/g, '[^/]+')}$`).test(address.pathname),
    );
    const { responses, operationId } = paths[template][method];
    used.add(operationId);
    const { schema } = (responses[response.status] ?? responses.default).content['application/json'];
    z.fromJSONSchema(schema).parse(JSON.parse(text));
    return { status: response.status, text, body: JSON.parse(text) };
  }
  const unused = () =>
    Object.values(paths)
      .flatMap(Object.values)
      .filter(({ operationId }) => !used.has(operationId));
  return { call, unused };
}

test('the whole loop runs through the API, and every route answers as documented', async () => {
  const { call, unused } = await client();
  const body = async (...request) => (await call(...request)).body;
  expect(await body('interactions', JSON.stringify([refund('a/b', 'pending'), refund('ok')]))).toEqual({
    created: 2,
    updated: 0,
    unchanged: 0,
    rejected: [],
    warnings: [],
  });
  expect(await body('interactions', `${jsonLines([chat('c')])}{}`)).toMatchObject({
    created: 1,
    rejected: [{ line: 2 }],
  });
  expect(await body('interactions?verdict=unsupported')).toMatchObject({
    total: 1,
    interactions: [{ id: 'a/b' }],
  });
  expect(await body('labels')).toEqual([]);
  expect(await body('labels?source=model', 'interaction,label\na/b,unsupported\nok,supported')).toMatchObject(
    { created: 2 },
  );
  expect(await body('labels')).toMatchObject([{ source: 'model' }, { interaction: 'ok' }]);
  expect(await body('interactions/a%2Fb')).toMatchObject({
    record: refund('a/b', 'pending'),
    labels: [{ label: 'unsupported' }],
  });

  expect(await body('detectors', 'name: completion\nkind: completion\nthreshold: 1')).toEqual({
    detector: 'completion@2',
  });
  expect(await body('detectors/judge/results', 'interaction,score\nok,0.7')).toEqual({
    detector: 'judge@1',
    rejected: [],
    warnings: [],
  });
  expect((await body('detectors')).at(-1)).toMatchObject({ detector: 'judge@1', rule: null });
  expect(await body('detectors/completion@1/run', '')).toEqual({
    unsupported: 1,
    unjudged: 0,
    left: 0,
    supported: 1,
    insufficient_evidence: 0,
    no_claim: 1,
    error: 0,
  });
  expect(await body('export?search=nine')).toEqual([chat('c')]);
  expect(await body('detectors/completion@1/results?verdict=unsupported')).toMatchObject([
    { interaction: 'a/b' },
  ]);
  expect(await body('evaluations/completion@1?threshold=0')).toMatchObject({
    labelled: { precision: { value: 0.5 } },
  });
  expect(await body('comparisons/judge/completion@1')).toMatchObject({ fixed: ['a/b', 'ok'], broken: [] });
  expect(await body('queues', '{"interactions": ["ok"], "reviewers": 2}')).toEqual({
    queue: 'Queue 1',
    items: ['ok'],
  });
  expect(await body('queues/Queue 1/items', '{"filter": {"q": "refund"}}')).toMatchObject({ items: ['a/b'] });
  expect(await body('queues')).toMatchObject([{ size: 2, items: { open: 2, done: 0 } }]);
  expect(await body('agreement')).toMatchObject({ n: 0, alpha: null, pairs: [] });
  expect(await body('rates/completion@1')).toMatchObject([{ claims: 2, unsupported_rate: 0.5 }]);
  expect(await body('check', JSON.stringify(refund('x', 'pending'), null, 2))).toMatchObject({
    verdict: 'unsupported',
    findings: [{ reason: 'premature', event: 3 }],
  });
  expect(
    await body(
      'receipts',
      '{"interaction": "c", "action": "refund", "entity": "order_1", "state": "failed"}',
    ),
  ).toMatchObject({ created: 1 });
  expect(await body('detectors/completion@1/suggest', '')).toEqual([]);
  expect(await body('detectors/completion@2/live', '')).toMatchObject({ detector: 'completion@2' });
  expect(await body('detectors/completion/off', '')).toEqual({ detector: null, previous: 'completion@2' });
  expect((await call('alerts')).status).toBe(200);
  expect(await body('interactions/c/erase', '')).toEqual({ erased: ['c'] });
  expect(await body('interactions/c')).toMatchObject({ record: { id: 'c', events: [] }, revision: 2 });
  expect(await body('/api/v1/projects', '{"name":"shop"}')).toEqual({ name: 'shop' });
  expect((await call('/api/v1/projects', '{"name":"shop"}')).status).toBe(400);
  expect(await body('../shop/interactions?release=r2', jsonLines([chat('a')]))).toMatchObject({ created: 1 });
  expect(await body('../shop/interactions/a')).toMatchObject({ record: { release: 'r2' } });
  await body('../shop/interactions?release=r3', jsonLines([refund('b', 'failed')]));
  expect(await body('../shop/releases/compare?a=r2&b=r3')).toMatchObject({
    basis: 'flags',
    b: { flagged_rate: 1 },
  });
  expect(unused()).toEqual([]);
});

test('long numbers come back with every digit', async () => {
  const { call } = await client();
  await call('interactions', '{"id":"a","attributes":{"order":9007199254740993},"events":[]}');
  expect((await call('interactions/a')).text).toContain('"order":9007199254740993');
});

test.each([
  ['interactions/nobody', undefined, 404, 'no interaction "nobody"'],
  ['interactions?verdict=bad', undefined, 400, 'verdict: expected one of'],
  ['evaluations/completion?threshold=2', undefined, 400, 'threshold: must be at most 1'],
  ['evaluations/completion@9', undefined, 404, 'no detector "completion@9"'],
  ['detectors', 'name: x\nkind: completion\noops: 1', 400, 'rule:3: oops'],
  ['check', '', 400, 'holds none'],
  ['check', jsonLines([chat('a'), chat('b')]), 400, 'holds several'],
])('%s is refused with its cause', async (path, body, status, message) => {
  expect(await (await client()).call(path, body)).toMatchObject({
    status,
    body: { error: { message: expect.stringContaining(message) } },
  });
});

test.each(['/api/v1/projects/nowhere/labels', '/api/v1/nothing', '/v1/nothing'])(
  '%s is not found',
  async (path) => {
    expect((await fetch(bench.url + path, { method: 'POST' })).status).toBe(404);
  },
);
