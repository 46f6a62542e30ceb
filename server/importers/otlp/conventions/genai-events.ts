// The GenAI conventions up to v1.36: one log record or span event for each message, or before that for all.
import { isJsonObject, type JsonObject } from '../../../core/json.js';
import { readMessage } from '../../messages/index.js';
import { listOf, objectOf, unwrapped, type Step } from '../../messages/step.js';
import type { Note, Span } from '../span.js';
import { freeInput, freeOutput, say, structured, type ToolUse } from './convention.js';

const MESSAGE = /^gen_ai\.(system|user|assistant|tool)\.message$/;

/** A span event has no body, so its fields stand in its attributes, lists and objects as JSON text. */
function fieldsOf({ body, attributes }: Note): JsonObject {
  const written = body ?? attributes['gen_ai.event.content'];
  if (written) {
    const fields = unwrapped(written);
    return isJsonObject(fields) ? fields : { content: written };
  }
  const { content, id, index, message, tool_calls } = attributes;
  const parts = unwrapped(content);
  const fields = { id, index, message: message && unwrapped(message), tool_calls: structured(tool_calls) };
  return { ...fields, content: listOf(parts).some(isJsonObject) ? parts : content } as JsonObject;
}

/** With content capture off a message is empty, but its place in the conversation is known. */
function stepsOf(role: string, { content, tool_calls, id }: JsonObject): Step[] {
  const hidden = content === undefined;
  if (role === 'tool' && hidden) return [];
  if (hidden && !listOf(tool_calls).length) return [say(role as 'user', '')];
  const message = {
    role,
    content: content ?? null,
    tool_calls: tool_calls ?? null,
    tool_call_id: id ?? null,
  };
  return readMessage(message, `gen_ai.${role}.message`);
}

function whole({ attributes, events }: Span, key: string) {
  return (
    attributes[key] ?? events.find(({ name }) => name === key.replace('.', '.content.'))?.attributes[key]
  );
}

export function eventInput(span: Span): Step[] | undefined {
  const notes = span.events.filter(({ name }) => MESSAGE.test(name));
  if (!notes.length) return freeInput(whole(span, 'gen_ai.prompt'));
  return notes.flatMap((note) => stepsOf(note.name.split('.')[1] ?? '', fieldsOf(note)));
}

export function eventOutput(span: Span): Step[] | undefined {
  const choices = span.events.filter(({ name }) => name === 'gen_ai.choice').map(fieldsOf);
  const choice = choices.find(({ index }) => !index) ?? choices[0];
  if (!choice) return freeOutput(whole(span, 'gen_ai.completion'));
  const { message = {}, tool_calls = null } = choice;
  return stepsOf('assistant', { tool_calls, ...(isJsonObject(message) ? message : { content: message }) });
}

/** Some SDKs note a tool's input and output as these events of its span. */
export function eventToolUse({ events }: Span): ToolUse {
  const find = (name: string) => objectOf(events.find((event) => event.name === name)?.attributes);
  return { input: find('gen_ai.tool.message').content, output: find('gen_ai.choice').message };
}
