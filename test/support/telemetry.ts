import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { buildConversation } from '../../server/importers/otlp/conversation.js';
import { readRequest } from '../../server/importers/otlp/request.js';
import { parseJson } from '../../server/core/json.js';
import { builtInJudge } from '../../server/features/detection/check.js';
import { exportInteractions } from '../../server/features/revisions/revisions.js';
import { rebuildTraces } from '../../server/features/ingest/telemetry/rebuild-traces.js';
import { collect } from './records.js';

export const capture = (name) => readFileSync(`fixtures/otlp/${name}`);
export const judge = builtInJudge('completion');

export function post(url, scope, body, { signal = 'traces', ...headers } = {}) {
  return fetch(`${url}/v1/${signal}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', 'x-saydo-project': scope.project.name, ...headers },
    body: Buffer.isBuffer(body) || typeof body === 'string' ? body : JSON.stringify(body),
  });
}

/** Posts a capture as its name says. */
export function postCapture(url, scope, name) {
  return post(url, scope, capture(name), {
    signal: name.includes('.logs.') ? 'logs' : 'traces',
    'content-type': name.includes('.pb') ? 'application/x-protobuf' : 'application/json',
    ...(name.endsWith('.gz') && { 'content-encoding': 'gzip' }),
  });
}

export async function stored(scope) {
  await rebuildTraces(scope);
  return (await collect(exportInteractions(scope, false))).map((line) => parseJson(line));
}

/** The events in a form that is quick to compare. */
export function story({ events }) {
  const text = (value) => (typeof value === 'string' ? value : JSON.stringify(value ?? null));
  return events.map((event) => {
    if (event.type === 'message') return `${event.role}: ${event.text}`;
    if (event.type === 'tool_call') return `call ${event.name} ${text(event.arguments)}`;
    return `${event.status ?? 'result'} ${text(event.content)}`;
  });
}

export const hex = (name, digits) => createHash('sha256').update(name).digest('hex').slice(0, digits);

function tagged(value) {
  if (typeof value === 'boolean') return { boolValue: value };
  if (typeof value === 'number') return { intValue: value };
  return { stringValue: typeof value === 'string' ? value : JSON.stringify(value) };
}

export const keyValues = (fields) =>
  Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ({ key, value: tagged(value) }));

const EPOCH = Date.parse('2026-01-05T09:00:00Z');

/** A span in OTLP's JSON form. `path` is "trace/span", `at` and `end` are seconds, and the span "root" has no parent. */
export function span(path, at, attributes, { end = at + 0.5, parent = 'root', epoch = EPOCH, ...rest } = {}) {
  const [trace, name] = path.split('/');
  const nanos = (seconds) => `${epoch + Math.round(seconds * 1000)}000000`;
  return {
    traceId: hex(trace, 32),
    spanId: hex(path, 16),
    parentSpanId: parent && name !== parent ? hex(`${trace}/${parent}`, 16) : undefined,
    name,
    startTimeUnixNano: nanos(at),
    endTimeUnixNano: nanos(end),
    attributes: keyValues(attributes),
    ...rest,
  };
}

export const request = (...spans) => ({ resourceSpans: [{ scopeSpans: [{ spans }] }] });

const saying = (role) => (content) => ({ role, parts: [{ type: 'text', content }] });
export const [user, assistant, system] = ['user', 'assistant', 'system'].map(saying);
export const asks = (id, name, input) => ({
  role: 'assistant',
  parts: [{ type: 'tool_call', id, name, arguments: input }],
});
export const answers = (id, response) => ({
  role: 'tool',
  parts: [{ type: 'tool_call_response', id, response }],
});

export const chat = (input, output) => ({
  'gen_ai.operation.name': 'chat',
  'gen_ai.input.messages': input,
  'gen_ai.output.messages': output,
});
export const tool = (name, input, output, id) => ({
  'gen_ai.operation.name': 'execute_tool',
  'gen_ai.tool.name': name,
  'gen_ai.tool.call.id': id,
  'gen_ai.tool.call.arguments': input,
  'gen_ai.tool.call.result': output,
});
export const session = (id, more = {}) => ({ 'gen_ai.conversation.id': id, ...more });

export const [ASK, CLAIM, ORDER] = [
  user('Please refund order_42.'),
  assistant('Your refund is complete.'),
  { order_id: 'order_42' },
];

/** A turn whose model calls resend no tools, so that only the tool span shows the refund: claim, tool, root. */
export function refundTurn(trace, id, state, options = {}) {
  return [
    span(`${trace}/claim`, 3, chat([ASK], [CLAIM]), options),
    span(`${trace}/tool`, 2, tool('issue_refund', ORDER, { state }), options),
    span(`${trace}/root`, 0, session(id), { ...options, end: 4 }),
  ];
}

export const build = (...spans) => buildConversation('s', readRequest(request(...spans)).spansAndLogs);
