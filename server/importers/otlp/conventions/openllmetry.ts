import type { Json, JsonObject } from '../../../core/json.js';
import { isMessage, readMessage, readMessages } from '../../messages/index.js';
import { listOf, objectOf, unwrapped, type Step } from '../../messages/step.js';
import type { Span } from '../span.js';
import { decoded, freeInput, freeOutput, numbered, type Convention, type Kind } from './convention.js';
import { genAi } from './genai.js';

const KINDS = new Map<unknown, Kind>([
  ['tool', 'tool'],
  ['agent', 'agent'],
  ['workflow', 'step'],
]);

/** A message in the older form, in which absent content is the text "null" and a list of parts is JSON text. */
function flattened(message: JsonObject, fallbackRole: string): Step[] {
  const { role = fallbackRole, content = null, tool_call_id = null } = message;
  const parts = listOf(unwrapped(content));
  const said = role === 'assistant' && content === 'null' ? null : content;
  const tool_calls = numbered(message, 'tool_calls');
  const name = message['function_call.name'];
  if (name) tool_calls.push({ name, arguments: message['function_call.arguments'] ?? null });
  const inParts = role !== 'tool' && parts.length > 0 && parts.every((part) => objectOf(part).type);
  return readMessage({ role, content: inParts ? parts : said, tool_calls, tool_call_id }, 'message');
}

/** With the Responses API, the whole input arrives as JSON inside one user message. */
function unpack(steps: Step[] | undefined): Step[] | undefined {
  const [only, ...others] = steps?.filter((step) => step.type !== 'message' || step.role !== 'system') ?? [];
  if (others.length || only?.type !== 'message' || only.role !== 'user') return steps;
  const items = listOf(unwrapped(only.text));
  if (!items.length || !items.every(isMessage)) return steps;
  return steps?.flatMap((step) => (step === only ? readMessages(items).flat() : step));
}

/** A wrapped function's input is its `args` and `kwargs`. */
function argumentsOf(input: Json | undefined): Json | undefined {
  const { args, kwargs, inputs, input_str } = objectOf(decoded(input));
  if (input_str !== undefined) return inputs ?? input_str;
  if (!Array.isArray(args)) return input;
  if (!args.length) return kwargs;
  if (Object.keys(objectOf(kwargs)).length) return { args, ...objectOf(kwargs) };
  return args.length === 1 ? args[0] : args;
}

function isOwn({ scope, attributes }: Span): boolean {
  return (
    scope.includes('traceloop') ||
    Object.keys(attributes).some((key) => /^(traceloop\.|gen_ai\.(prompt|completion)\.\d)/.test(key))
  );
}

export const openLlmetry: Convention = {
  kindOf(span) {
    const { attributes } = span;
    if (KINDS.has(attributes['traceloop.span.kind'])) return KINDS.get(attributes['traceloop.span.kind']);
    const type = attributes['llm.request.type'];
    if (type) return type === 'chat' || type === 'completion' ? 'model' : undefined;
    if (!isOwn(span)) return undefined;
    const kind = genAi.kindOf(span);
    const speaks = attributes['gen_ai.prompt.0.content'] ?? attributes['gen_ai.completion.0.content'];
    return kind === 'model' || (!kind && speaks !== undefined) ? 'model' : undefined;
  },
  input(span, kind) {
    const messages = numbered(span.attributes, 'gen_ai.prompt');
    if (messages.length) return unpack(messages.flatMap((message) => flattened(message, 'user')));
    return unpack(genAi.input(span, kind)) ?? freeInput(span.attributes['traceloop.entity.input']);
  },
  output(span, kind) {
    const [first, ...others] = numbered(span.attributes, 'gen_ai.completion');
    if (!first) return genAi.output(span, kind) ?? freeOutput(span.attributes['traceloop.entity.output']);
    // Further completions are alternatives, unless they are the blocks of one answer.
    const blocks = others.filter(({ finish_reason }) => first.finish_reason === undefined || !finish_reason);
    return [first, ...blocks]
      .filter(({ role }) => role !== 'thinking')
      .flatMap((message) => flattened({ ...message, role: 'assistant' }, 'assistant'));
  },
  tool(span) {
    const { attributes } = span;
    const standard = genAi.tool(span);
    return {
      ...standard,
      name: attributes['traceloop.entity.name'] ?? standard.name,
      input: argumentsOf(attributes['traceloop.entity.input']) ?? standard.input,
      output: attributes['traceloop.entity.output'] ?? standard.output,
    };
  },
};
