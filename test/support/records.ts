import { evaluate } from '../../server/features/evaluation/evaluate.js';
import { importInteractions } from '../../server/features/ingest/import-interactions.js';
import { importLabels } from '../../server/features/ingest/import-labels.js';
import { importScores } from '../../server/features/ingest/import-scores.js';

/** An agent that says a refund is complete, when its tool answered with `state`. */
export function refund(id, state = 'completed', fields = {}) {
  return {
    id,
    ...fields,
    events: [
      { type: 'message', role: 'user', text: 'Please refund order_42.' },
      { type: 'tool_call', id: 'c1', name: 'issue_refund', arguments: { order_id: 'order_42' } },
      { type: 'tool_result', call_id: 'c1', content: { state } },
      { type: 'message', role: 'assistant', text: 'Your refund is complete.' },
    ],
  };
}

export function chat(id, text = 'We open at nine.', fields = {}) {
  return { id, ...fields, events: [{ type: 'message', role: 'assistant', text }] };
}

export const range = (n) => Array.from({ length: n }, (_, index) => index);
export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

export function file(content, name = 'input') {
  return { name, bytes: [Buffer.from(Array.isArray(content) ? jsonLines(content) : content)] };
}

export async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

export const addRecords = async (scope, content) => (await importInteractions(scope, file(content))).summary;

export const addLabels = async (scope, content, defaults = {}) =>
  (await importLabels(scope, file(content), defaults)).summary;

export const addScores = async (scope, name, content) =>
  (await importScores(scope, file(content), { name })).version;

export const evaluationOf = async (...args) => (await evaluate(...args)).evaluation;
