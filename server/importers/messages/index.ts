// Reads chat messages of any provider. Each dialect says only how it differs from OpenAI chat form.
import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { MAX_EVENTS } from '../../core/interaction.js';
import { isJsonObject, jsonToText, type Json, type JsonObject } from '../../core/json.js';
import { excerpt } from '../../core/text.js';
import { describeIssue, plainMessages } from '../../core/validate.js';
import { anthropic } from './anthropic.js';
import { gemini } from './gemini.js';
import { langChain } from './langchain.js';
import { responses } from './responses.js';
import { call, result, wordOf, type Dialect, type Step } from './step.js';
import { vercel } from './vercel.js';

const DIALECTS: Dialect[] = [langChain, responses, anthropic, gemini, vercel];

/** Reading an unknown call or result as text would hide the evidence. */
const TOOL_PART = /^(tool|server_tool|mcp_tool|function)/;
const HIDDEN_PART = /^(thinking|redacted_thinking|reasoning|thought_?signature)/i;

const json = z.custom<Json>().optional();
const named = z.object({ name: z.string().min(1, 'must not be empty'), arguments: json, input: json });

const toolCall = z
  .object({
    id: json,
    function: named.nullish(),
    custom: named.nullish(),
    name: json,
    args: json,
    arguments: json,
  })
  .refine((asked) => asked.function ?? asked.custom ?? asked.name, {
    path: ['function'],
    error: 'is required',
  });

const OTHER_ROLES = new Map(
  Object.entries({ human: 'user', customer: 'user', ai: 'assistant', agent: 'assistant' }),
);

function toRole(written: unknown): unknown {
  const role = typeof written === 'string' ? written.trim().toLowerCase() : undefined;
  return role === undefined ? written : (OTHER_ROLES.get(role) ?? role);
}

const chatMessage = z.object({
  role: z.preprocess(toRole, z.enum(['system', 'developer', 'user', 'assistant', 'tool', 'function'])),
  content: json,
  refusal: z.string().nullish(),
  name: z.string().nullish(),
  tool_calls: z.array(toolCall).nullish(),
  function_call: named.nullish(),
  tool_call_id: json,
  is_error: z.boolean().nullish(),
  parts: z.null('expected a list').optional(),
  toolCalls: z.null('is in no known form; name it tool_calls').optional(),
  // Fields of native events, which a message may carry too.
  text: json,
  at: json,
  agent: json,
  intent: json,
  claims: json,
  status: json,
  truncated: json,
});
type ChatMessage = z.infer<typeof chatMessage>;

/** Whether the value is one message, or one item of the Responses API. */
export function isMessage(value: Json | undefined): value is JsonObject {
  if (!isJsonObject(value)) return false;
  const chat = value.role && (value.content !== undefined || value.tool_calls || value.function_call);
  return Boolean(chat) || DIALECTS.some((dialect) => dialect.message?.(value));
}

/**
 * The steps of each message. `field` names the list in the InputError for a message that cannot be read,
 * and `seen` gains the names of the dialects met.
 */
export function readMessages(messages: Json[], field = 'messages', seen?: Set<string>): Step[][] {
  if (messages.length > MAX_EVENTS) throw new InputError(`${field}: holds more than ${MAX_EVENTS} messages`);
  return messages.map((message, index) => readMessage(message, `${field}[${index}]`, seen));
}

export function readMessage(written: Json, path: string, seen?: Set<string>): Step[] {
  const raw = isJsonObject(written) ? (translate(written, 'message', seen) ?? written) : written;
  const parsed = chatMessage.safeParse(raw, plainMessages);
  if (!parsed.success) {
    const issues = parsed.error.issues.slice(0, 3);
    throw new InputError(
      issues.map((issue) => describeIssue({ ...issue, path: [path, ...issue.path] })).join('; '),
    );
  }
  const message = parsed.data;
  const extra = extraOf(raw as JsonObject);
  const { at = null, agent = null } = message;
  return stepsOf(message, path, seen).map((step, position) => ({
    ...step,
    fields: { ...step.fields, at, agent, extra: position === 0 ? extra : null },
  }));
}

function translate<Kind extends 'message' | 'part'>(value: JsonObject, kind: Kind, seen?: Set<string>) {
  for (const dialect of DIALECTS) {
    const read = dialect[kind]?.(value);
    if (!read) continue;
    seen?.add(dialect.name);
    return read as ReturnType<NonNullable<Dialect[Kind]>>;
  }
  return undefined;
}

function stepsOf(message: ChatMessage, path: string, seen?: Set<string>): Step[] {
  const { role, content = message.text, intent = null, claims = null } = message;
  if (role === 'tool' || role === 'function') return resultsOf(message, content, seen);

  const parts = Array.isArray(content) ? content : [content ?? ''];
  const speaker = role === 'developer' ? 'system' : role;
  const steps: Step[] = [];
  for (const piece of [...parts, ...(message.refusal ? [message.refusal] : [])].flatMap((part) =>
    Array.isArray(content) ? readPart(part, path, seen) : jsonToText(part) || [],
  )) {
    const last = steps.at(-1);
    if (typeof piece !== 'string') steps.push(piece);
    else if (last?.type === 'message') last.text += `\n${piece}`;
    else steps.push({ type: 'message', role: speaker, text: piece });
  }

  const shown = steps.filter((step) => step.type !== 'message' || step.text.trim());
  let said = shown.findLast((step) => step.type === 'message');
  if (!said && claims) shown.unshift((said = { type: 'message', role: speaker, text: '' }));
  if (said) said.fields = { intent, claims };

  // LangChain lists a call both among the provider's parts and in `tool_calls`.
  const inParts = new Set(shown.flatMap((step) => (step.type === 'tool_call' && step.id) || []));
  return [
    ...shown,
    ...callsOf(message).filter((step) => !(step.type === 'tool_call' && inParts.has(step.id ?? ''))),
  ];
}

function readPart(part: Json, path: string, seen?: Set<string>): (Step | string)[] {
  if (!isJsonObject(part)) return [jsonToText(part)];
  const steps = translate(part, 'part', seen);
  if (steps) return steps;
  // Some providers name a part by its one key.
  const type =
    wordOf(part.type) ??
    (typeof part.text === 'string' ? 'text' : Object.keys(part).find((key) => part[key] !== null)) ??
    '';
  if (TOOL_PART.test(type))
    throw new InputError(`${path}: a "${excerpt(type, 60)}" part is in no known form`);
  if (HIDDEN_PART.test(type)) return [];
  return [
    jsonToText(part.text ?? part.refusal ?? (type === 'text' ? part.content : undefined) ?? `[${type}]`),
  ];
}

function callsOf({ tool_calls, function_call }: ChatMessage): Step[] {
  if (!tool_calls?.length)
    return function_call ? [call(undefined, function_call.name, function_call.arguments)] : [];
  return tool_calls.map((asked) => {
    const inner = asked.function ?? asked.custom;
    return call(
      asked.id,
      (inner ?? asked).name,
      inner ? (inner.arguments ?? inner.input) : (asked.args ?? asked.arguments),
    );
  });
}

/** A tool message is one result, unless it has no call id and its parts are results of their own. */
function resultsOf(message: ChatMessage, content: Json | undefined, seen?: Set<string>): Step[] {
  if (!message.tool_call_id && Array.isArray(content) && content.length) {
    const parts = content.map((part) => (isJsonObject(part) ? translate(part, 'part', seen) : undefined));
    if (parts.every((steps) => steps !== undefined)) return parts.flat();
  }
  const { status = null, truncated = null } = message;
  const stated = message.is_error ? 'error' : status === 'success' ? 'ok' : status;
  const step = result({ id: message.tool_call_id, name: message.name }, content);
  if (stated === 'error') return [{ ...step, status: stated, fields: { truncated } }];
  return [{ ...step, fields: { status: stated, truncated } }];
}

/** A message's fields that no event has a place for. A tool's name is already on its call. */
function extraOf(raw: JsonObject): JsonObject | null {
  const mapped = (name: string) => {
    if (name === 'name') return raw.role === 'tool' || raw.role === 'function';
    return name === 'text' ? raw.content === undefined : Object.hasOwn(chatMessage.shape, name);
  };
  const fields = Object.entries(raw).filter(([name, value]) => !mapped(name) && value !== null);
  return fields.length ? Object.fromEntries(fields) : null;
}
