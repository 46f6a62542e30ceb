// Times OTLP over HTTP into a new embedded database, or into the empty one that DATABASE_URL names.
// Usage, after a build: node test/benchmarks/otlp.mjs [FOLDER]
// It sends the folder's .pb requests, or else 5,000 traces of 6 spans and about 5 KB, 50 to a request.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { ROOT_CONTEXT, trace } from '@opentelemetry/api';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { BasicTracerProvider } from '@opentelemetry/sdk-trace-base';

const SENDERS = 4;
const tracer = new BasicTracerProvider().getTracer('benchmark');

function conversation(n) {
  const prose = (words) => Array.from({ length: words }, (_, at) => `word${(n * at) % 97}`).join(' ');
  const say = (role, content) => ({ role, parts: [{ type: 'text', content }] });
  const [ask, order] = [
    say('user', `Please refund order_${n}. ${prose(30)}`),
    JSON.stringify({ order_id: `order_${n}` }),
  ];
  const chat = (input, output) => ({
    'gen_ai.operation.name': 'chat',
    'gen_ai.input.messages': JSON.stringify([say('system', prose(90)), ...input]),
    'gen_ai.output.messages': JSON.stringify([output]),
  });
  const tool = (name, result) => ({
    'gen_ai.tool.name': name,
    'gen_ai.tool.call.arguments': order,
    'gen_ai.tool.call.result': JSON.stringify(result),
  });
  const at = (step) => Date.UTC(2026, 0, 5) + n * 10_000 + step * 1000;
  const root = tracer.startSpan('turn', {
    startTime: at(0),
    attributes: { 'gen_ai.conversation.id': `c${n}` },
  });
  const spans = [
    chat([ask], {
      role: 'assistant',
      parts: [{ type: 'tool_call', id: 'c1', name: 'get_order', arguments: order }],
    }),
    tool('get_order', { notes: prose(90) }),
    tool('search_policy', { text: prose(140) }),
    tool('issue_refund', { state: n % 3 ? 'completed' : 'pending' }),
    chat([ask], say('assistant', `Your refund is complete for order_${n}. ${prose(10)}.`)),
  ].map((attributes, step) => {
    const span = tracer.startSpan(
      'step',
      { startTime: at(step), attributes },
      trace.setSpan(ROOT_CONTEXT, root),
    );
    span.end(at(step + 0.5));
    return span;
  });
  root.end(at(6));
  return [...spans, root];
}

/** What the real exporter sends, collected beforehand so that its work is not timed. */
async function record() {
  const sent = [];
  const sink = createServer((request, response) => {
    void buffer(request).then((body) => sent.push(body) && response.end());
  });
  await once(sink.listen(0, '127.0.0.1'), 'listening');
  const exporter = new OTLPTraceExporter({ url: `http://127.0.0.1:${sink.address().port}` });
  for (let first = 0; first < 5000; first += 50) {
    const spans = Array.from({ length: 50 }, (_, n) => conversation(first + n)).flat();
    await new Promise((resolve) => exporter.export(spans, resolve));
  }
  await exporter.shutdown();
  sink.close();
  return sent;
}

const [folder] = process.argv.slice(2);
const bodies = folder
  ? readdirSync(folder)
      .filter((name) => name.endsWith('.pb'))
      .map((name) => readFileSync(join(folder, name)))
  : await record();

const data = mkdtempSync(join(tmpdir(), 'saydo-otlp-'));
const server = spawn(process.execPath, [...process.execArgv, 'dist/server/main.js', 'serve', '--port', '0'], {
  env: { ...process.env, SAYDO_DATA: data },
  stdio: ['ignore', 'pipe', 'inherit'],
});

/** The server process's seconds of processor time, on Linux. With a Postgres server, that one's are not counted. */
function processorSeconds() {
  if (process.platform !== 'linux') return NaN;
  const fields = readFileSync(`/proc/${server.pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return (Number(fields[11]) + Number(fields[12])) / 100;
}

try {
  const [url] = /http:\S+/.exec(await once(server.stdout, 'data'));
  const [start, before] = [performance.now(), processorSeconds()];
  const seconds = () => (performance.now() - start) / 1000;
  await Promise.all(
    Array.from({ length: SENDERS }, async () => {
      for (let body; (body = bodies.shift());) {
        const response = await fetch(`${url}/v1/traces`, {
          method: 'POST',
          headers: { 'content-type': 'application/x-protobuf' },
          body,
        });
        if (response.status !== 200 || (await response.text()))
          throw new Error(`Refused: ${response.status}`);
      }
    }),
  );
  const committed = seconds();
  // Reading first finishes whatever is pending.
  const { total } = await (await fetch(`${url}/api/v1/projects/default/interactions`)).json();
  const [judged, used] = [seconds(), processorSeconds() - before];
  const rate = (time) => `${time.toFixed(1)} s, ${Math.round(total / time)} a second`;
  console.log(
    `${total} conversations\ncommitted: ${rate(committed)}\nrebuilt and judged: ${rate(judged)}\nprocessor time: ${rate(used)}`,
  );
} finally {
  server.kill();
  await once(server, 'close');
  rmSync(data, { recursive: true });
}
