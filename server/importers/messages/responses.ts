import type { JsonObject } from '../../core/json.js';
import { call, result, wordOf, type Dialect, type Status, type Step } from './step.js';

const UNSEEN = /^(reasoning|compaction|mcp_list_tools|mcp_approval_(request|response))$/;
const CALL = /^\w+_call$/;
const OUTPUT = /^\w+_call_(output|result)$/;

/** Tools that the provider runs. Their item holds the outcome too. */
const HOSTED = /^(mcp|web_search|file_search|code_interpreter|image_generation)_call$/;

function statusOf({ error, status }: JsonObject): Status | undefined {
  if (error || status === 'failed') return 'error';
  return status === undefined || status === null || status === 'completed' ? undefined : 'running';
}

function callSteps(item: JsonObject, type: string): Step[] {
  // The item's own id is not the one that its output refers to.
  const id = item.call_id ?? item.callId ?? item.id;
  const input = item.arguments ?? item.input ?? item.args ?? item.action ?? item.operation;
  const asked = call(id, item.name ?? type.replace(/_?call$/, ''), input ?? item.queries ?? item.code);
  if (!HOSTED.test(type)) return [asked];
  const content = item.error ??
    item.output ??
    item.outputs ??
    item.results ?? { status: item.status ?? null };
  return [asked, result({ id }, content, statusOf(item))];
}

/** In the Responses API, calls and their outputs stand between the messages, as items with no role. */
export const responses: Dialect = {
  name: 'OpenAI Responses',
  message(item) {
    const type = wordOf(item.type) ?? '';
    if (item.role || ![UNSEEN, CALL, OUTPUT].some((kind) => kind.test(type))) return undefined;
    return { role: 'assistant', content: UNSEEN.test(type) ? [] : [item] };
  },
  part(item) {
    const type = wordOf(item.type) ?? '';
    if (CALL.test(type)) return callSteps(item, type);
    if (!OUTPUT.test(type)) return undefined;
    const status = item.status === 'failed' ? 'error' : undefined;
    return [result({ id: item.call_id ?? item.callId ?? item.id }, item.output, status)];
  },
};
