import { isJsonObject, type Json, type JsonObject } from '../../core/json.js';
import { result, type Step } from './step.js';

export function isMcpResult(value: Json | undefined): value is JsonObject {
  if (!isJsonObject(value)) return false;
  const { content } = value;
  const parts = Array.isArray(content) && content.every((part) => isJsonObject(part) && part.type);
  return parts && Object.keys(value).every((key) => FIELDS.has(key));
}

const FIELDS = new Set(['content', 'structuredContent', 'isError', '_meta', 'resultType']);

/** Structured content is normally repeated as text, so only one of them is kept. */
export function mcpResult(to: { id?: Json; name?: Json }, answer: JsonObject, failed = false): Step {
  const status = failed || answer.isError === true ? 'error' : undefined;
  return result(to, answer.structuredContent ?? answer.content, status);
}
