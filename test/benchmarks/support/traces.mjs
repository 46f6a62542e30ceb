// OTLP requests of 50 traces, each of 6 spans and about 5 KB.
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { ROOT_CONTEXT, trace } from '@opentelemetry/api';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { BasicTracerProvider } from '@opentelemetry/sdk-trace-base';
import { seconds } from './figures.mjs';
import { ask } from './saydo.mjs';

export const TRACES_IN_A_REQUEST = 50;
const START = Date.now() - 86_400_000;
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
  const at = (step) => START + n * 1000 + step * 1000;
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
async function record(count) {
  const sent = [];
  const sink = createServer((request, response) => {
    void buffer(request).then((body) => sent.push(body) && response.end());
  });
  await once(sink.listen(0, '127.0.0.1'), 'listening');
  const exporter = new OTLPTraceExporter({ url: `http://127.0.0.1:${sink.address().port}` });
  for (let first = 0; first < count; first += TRACES_IN_A_REQUEST) {
    const spans = Array.from({ length: TRACES_IN_A_REQUEST }, (_, n) => conversation(first + n)).flat();
    await new Promise((resolve) => exporter.export(spans, resolve));
  }
  await exporter.shutdown();
  sink.close();
  return sent;
}

/** For so many traces, or the `.pb` files of the folder that `--requests` names. */
export async function requests({ requests: folder }, traces) {
  if (!folder) return record(traces);
  const names = readdirSync(folder).filter((name) => name.endsWith('.pb'));
  return names.slice(0, traces / TRACES_IN_A_REQUEST).map((name) => readFileSync(join(folder, name)));
}

/** Sends each body once, and returns the traces a second. */
export async function send(url, bodies, senders) {
  const left = [...bodies];
  const headers = { 'content-type': 'application/x-protobuf', 'x-mlflow-experiment-id': '0' };
  async function sender() {
    for (let body; (body = left.shift());) await ask(`${url}/v1/traces`, { method: 'POST', headers, body });
  }
  const time = await seconds(() => Promise.all(Array.from({ length: senders }, sender)));
  return (bodies.length * TRACES_IN_A_REQUEST) / time;
}
