import { gzipSync } from 'node:zlib';
import { ROOT_CONTEXT, trace } from '@opentelemetry/api';
import { OTLPTraceExporter as JsonExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { OTLPTraceExporter as ProtobufExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { sql } from 'kysely';
import protobuf from 'protobufjs/light.js';
import { afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { startServer } from '../../../../server/app.js';
import { COMMAND_LINE } from '../../../../server/core/access.js';
import { addPerson } from '../../../../server/features/accounts/people.js';
import { createToken } from '../../../../server/features/accounts/tokens.js';
import { verdictCounts } from '../../../../server/features/detection/coverage.js';
import { findVersion } from '../../../../server/features/detection/versions.js';
import { findImport, listImports } from '../../../../server/features/ingest/imports.js';
import { createProject } from '../../../../server/features/projects/new-project.js';
import { log } from '../../../../server/platform/log.js';
import { findProject } from '../../../../server/platform/projects.js';
import { RECIPES } from '../../../../views/ingest/sdk-recipes.js';
import { atEnd } from '../../../support/cleanup.js';
import { emptyDatabase, open } from '../../../support/database.js';
import { keepRebuilding, useServer } from '../../../support/server.js';
import {
  answers,
  ASK,
  asks,
  capture,
  chat,
  CLAIM,
  hex,
  judge,
  ORDER,
  post,
  refundTurn,
  request,
  session,
  span,
  stored,
  story,
  tool,
} from '../../../support/telemetry.js';

const bench = useServer();
beforeAll(() => keepRebuilding(bench.db));
const PROTOBUF = { 'content-type': 'application/x-protobuf' };
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

/** Sets the environment that the connect page tells people to paste. */
function pasteEnvironment(target, token) {
  const [{ code }] = RECIPES.opentelemetry.snippets(target);
  for (const [, name, value] of code.matchAll(/^export (\w+)='?([^'\n]*)/gm))
    vi.stubEnv(name, value.replace('YOUR_TOKEN', token));
}

async function runAgent(exporter) {
  const provider = new BasicTracerProvider({ spanProcessors: [new BatchSpanProcessor(exporter)] });
  const tracer = provider.getTracer('agent');
  const root = tracer.startSpan('turn', { attributes: session('live') });
  const call = asks('c1', 'issue_refund', ORDER);
  for (const fields of [
    chat([ASK], [call]),
    tool('issue_refund', ORDER, { state: 'pending' }, 'c1'),
    chat([ASK, call, answers('c1', { state: 'pending' })], [CLAIM]),
  ]) {
    const texts = Object.entries(fields).map(([key, value]) => [
      key,
      typeof value === 'string' ? value : JSON.stringify(value),
    ]);
    tracer
      .startSpan('step', { attributes: Object.fromEntries(texts) }, trace.setSpan(ROOT_CONTEXT, root))
      .end();
  }
  root.end();
  await provider.forceFlush().finally(() => provider.shutdown());
}

/** Waits for the server's own background work. */
async function expectFlagged(scope) {
  const version = await findVersion(scope, 'completion');
  await expect
    .poll(async () => (await verdictCounts(scope, version)).unsupported, { timeout: 20_000 })
    .toBe(1);
}

describe('the real exporter', () => {
  test.each([
    ['JSON', () => new JsonExporter()],
    ['gzipped protobuf', () => new ProtobufExporter({ compression: 'gzip' })],
  ])('sends a conversation in %s, which is then flagged', async (_, exporter) => {
    const scope = await bench.project();
    pasteEnvironment({ origin: bench.url, project: scope.project.name, needsToken: false });
    await runAgent(exporter());
    await expectFlagged(scope);
    expect(story((await stored(scope))[0])).toHaveLength(4);
  });

  test('needs a token once there are accounts, and the token names the project', async () => {
    const db = await open(await emptyDatabase());
    const server = await startServer(db, { host: '127.0.0.1', port: 0, home: 'default' });
    atEnd(() => server.stop());
    keepRebuilding(db);
    const [shop, other] = [await createProject(db, 'shop'), await findProject(db, 'default')];
    const admin = await addPerson(shop, COMMAND_LINE, { name: 'ada' });
    const [ingest, read] = [
      await createToken(shop, admin, { name: 'in', scope: 'ingest' }),
      await createToken(shop, admin, { name: 'out', scope: 'read' }),
    ];
    const statusOf = async (scope, { token } = {}) =>
      (await post(server.url, scope, {}, token && { authorization: `Bearer ${token}` })).status;
    expect([await statusOf(shop), await statusOf(shop, read), await statusOf(other, ingest)]).toEqual([
      401, 403, 403,
    ]);

    pasteEnvironment({ origin: server.url, project: 'shop', needsToken: true }, ingest.token);
    await runAgent(new ProtobufExporter());
    await expectFlagged(shop);
    expect(await stored(other)).toEqual([]);
  });

  test('is told 503 when the database fails, and its retry loses nothing', async () => {
    const scope = await bench.project();
    const repaired = new Promise((resolve) => {
      vi.spyOn(log, 'error').mockImplementationOnce(() =>
        resolve(sql`alter table spans drop constraint full_disk`.execute(bench.db)),
      );
    });
    await sql`alter table spans add constraint full_disk check (false) not valid`.execute(bench.db);
    await runAgent(
      new JsonExporter({ url: `${bench.url}/v1/traces`, headers: { 'x-saydo-project': scope.project.name } }),
    );
    await repaired;
    await expectFlagged(scope);
    expect(await listImports(scope)).toMatchObject([{ created: 4, unchanged: 0 }]);
  });
});

describe('answers', () => {
  test('an empty request is accepted, in its own encoding', async () => {
    const scope = await bench.project();
    const [json, binary] = [await post(bench.url, scope, {}), await post(bench.url, scope, '', PROTOBUF)];
    expect([json.status, await json.text()]).toEqual([200, '{}']);
    expect([binary.status, binary.headers.get('content-type'), await binary.text()]).toEqual([
      200,
      'application/x-protobuf',
      '',
    ]);
  });

  const nested = (depth) => '{"arrayValue":{"values":['.repeat(depth) + ']}}'.repeat(depth);
  const field = (number, bytes) =>
    Buffer.from(
      protobuf.Writer.create()
        .uint32((number << 3) | 2)
        .bytes(bytes)
        .finish(),
    );
  const deep = Array.from({ length: 5000 }).reduce((inner) => field(5, field(1, inner)), Buffer.alloc(0));
  const inSpans = (spans) => field(1, field(2, spans));
  test.each([
    ['broken JSON', 400, 'not valid JSON', '{"resourceSpans":['],
    ['other JSON', 400, 'expected "resourceSpans"', '{"resource_spans":[]}'],
    ['a wrong shape', 400, 'scopeSpans: expected a list', '{"resourceSpans":[{"scopeSpans":1}]}'],
    ['logs at the wrong route', 400, 'send it to /v1/logs', capture('otel-openai.logs.pb'), PROTOBUF],
    ['cut protobuf', 400, 'not an OTLP request', capture('otel-manual.pb').subarray(0, 999), PROTOBUF],
    ['protobuf nested 5,000 deep', 400, 'depth', inSpans(field(2, field(9, field(2, deep)))), PROTOBUF],
    [
      'a million empty spans',
      400,
      'more than 100,000 records',
      inSpans(Buffer.alloc(2e6, '1200', 'hex')),
      PROTOBUF,
    ],
    ['damaged gzip', 400, 'damaged', gzipSync('{}').subarray(0, 14), { 'content-encoding': 'gzip' }],
    [
      'too much after gunzip',
      413,
      'larger than 64 MB',
      gzipSync(Buffer.alloc(65 * 2 ** 20), { level: 1 }),
      { 'content-encoding': 'gzip' },
    ],
    ['another compression', 415, 'use gzip', '{}', { 'content-encoding': 'snappy' }],
    ['another media type', 415, 'application/x-protobuf', '{}', { 'content-type': 'text/plain' }],
    ['metrics', 404, '/v1/traces and /v1/logs only', '{}', { signal: 'metrics' }],
    ['an unknown project', 404, 'no project', '{}', { 'x-saydo-project': 'typo' }],
  ])('%s gets %i and the cause', async (_, status, cause, body, headers = {}) => {
    const response = await post(bench.url, await findProject(bench.db, 'default'), body, headers);
    const text = await response.text();
    expect([response.status, headers === PROTOBUF ? text : JSON.parse(text).message]).toEqual([
      status,
      expect.stringContaining(cause),
    ]);
  });

  test('a span without a kind is kept; a bad one is rejected by itself, listed, and leaves its trace incomplete', async () => {
    const scope = await bench.project();
    const [claim, run, root] = refundTurn('t', 's', 'completed');
    const body = request({ ...claim, kind: 3 }, root, { ...run, spanId: 'not-hex' });
    expect(await (await post(bench.url, scope, body)).json()).toEqual({
      partialSuccess: {
        rejectedSpans: '1',
        errorMessage: `span "tool" in trace ${hex('t', 32)}: spanId: "not-hex" is not 16 hex digits`,
      },
    });
    const [interaction] = await stored(scope);
    expect(interaction.attributes['saydo.gaps']).toEqual(['rejected_spans']);
    expect(judge(interaction).verdict).toBe('insufficient_evidence');

    const tooDeep = JSON.stringify(request(root, { ...run, attributes: 'HERE' })).replace(
      '"HERE"',
      `[{"key":"a","value":${nested(5000)}}]`,
    );
    await post(bench.url, scope, tooDeep);
    const [entry] = await listImports(scope);
    expect(entry).toMatchObject({ kind: 'spans', created: 2, updated: 0, unchanged: 1, rejected: 2 });
    const { rejections } = await findImport(scope, entry.id, 1);
    expect(rejections[1].message).toContain('nested more than 64 levels deep');
  });

  test('partial success in protobuf, and for logs', async () => {
    const scope = await bench.project();
    const reply = await post(bench.url, scope, inSpans(field(2, field(1, Buffer.alloc(16)))), PROTOBUF);
    const message = field(2, Buffer.from('span: traceId is missing or all zeroes'));
    expect(Buffer.from(await reply.arrayBuffer())).toEqual(
      field(1, Buffer.concat([Buffer.from([8, 1]), message])),
    );

    const logRecords = [{ eventName: 'gen_ai.choice' }, { body: { stringValue: 'listening on 80' } }];
    const logs = await post(
      bench.url,
      scope,
      { resourceLogs: [{ scopeLogs: [{ logRecords }] }] },
      { signal: 'logs' },
    );
    expect((await logs.json()).partialSuccess.rejectedLogRecords).toBe('1');
    expect((await listImports(scope))[0]).toMatchObject({ file: 'OTLP logs', unchanged: 1, rejected: 1 });
  });

  test('beyond 64 requests at once the server is busy, for a second', async () => {
    const scope = await bench.project();
    const stop = new AbortController();
    const headers = { 'content-type': 'application/json' };
    const stalled = Array.from({ length: 64 }, () => {
      const body = new ReadableStream({ start: (stream) => stream.enqueue(Buffer.from('{')) });
      return fetch(`${bench.url}/v1/traces`, {
        method: 'POST',
        headers,
        body,
        duplex: 'half',
        signal: stop.signal,
      }).catch(() => {});
    });
    const answer = async () => {
      const response = await post(bench.url, scope, request(span('t/root', 0, {})));
      return [response.status, response.headers.get('retry-after')];
    };
    await new Promise((resolve) => setTimeout(resolve, 500));
    await expect.poll(answer, { timeout: 10_000 }).toEqual([503, '1']);
    stop.abort();
    await Promise.all(stalled);
    await expect.poll(answer, { timeout: 10_000 }).toEqual([200, null]);
  });
});
