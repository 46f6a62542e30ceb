// A record that holds a whole conversation as some provider's messages.
import { InputError } from '../core/errors.js';
import type { Json, JsonObject } from '../core/json.js';
import type { Format } from './format.js';
import { readResponse, readSystem } from './messages/bodies.js';
import { isMessage, readMessages } from './messages/index.js';
import { listOf, objectOf, toEvents, unwrapped, type Step } from './messages/step.js';

/** The name for messages in which these dialects were met. */
export function formatOf(dialects: Set<string>): string {
  return [...dialects][0] ?? 'OpenAI Chat';
}

const HISTORY_FIELDS = ['contents', 'input', 'conversation', 'history', 'chat_history', 'transcript'];

function historyField(record: JsonObject): string | undefined {
  if ((record.messages ?? null) !== null) return 'messages';
  if (isMessage(record as Json)) return undefined;
  const listed = HISTORY_FIELDS.find((name) => listOf(record[name]).some(isMessage));
  return listed ?? (typeof record.input === 'string' && isOutput(record.output) ? 'input' : undefined);
}

function isOutput(value: Json | undefined): boolean {
  return Array.isArray(value) && value.length > 0 && value.every(isMessage);
}

/** The last answer, where it is logged beside the request that led to it, and its field. */
function readAnswer(record: JsonObject, last: Step | undefined, seen: Set<string>) {
  if (last?.type === 'message' && last.role === 'assistant') return undefined;
  for (const field of ['response', 'output', 'choices', 'candidates']) {
    const value = record[field] ?? null;
    if (typeof value === 'string')
      return { field, steps: readMessages([{ role: 'assistant', content: value }]) };
    const whole = field === 'response' || field === 'output';
    // The Vercel AI SDK gives a response's new turns as `messages`.
    const steps = readResponse(whole ? (objectOf(value).messages ?? value) : { [field]: value }, seen);
    if (steps?.length) return { field, steps };
  }
  return undefined;
}

export const chat: Format = {
  read(record) {
    const field = historyField(record);
    if (!field) return undefined;
    const written = record[field];
    const messages =
      field === 'input' && typeof written === 'string'
        ? [{ role: 'user', content: written }]
        : unwrapped(written);
    if (!Array.isArray(messages)) throw new InputError(`${field}: expected a list`);

    const seen = new Set(field === 'input' ? ['OpenAI Responses'] : []);
    const history = readMessages(messages, field, seen);
    const steps = history.flat();
    const system =
      steps[0]?.type === 'message' && steps[0].role === 'system' ? undefined : readSystem(record);
    const answer = readAnswer(record, steps.at(-1), seen);
    const used = [field, system?.field, answer?.field];
    return {
      format: formatOf(seen),
      record: {
        // The turns before a chained request are with the provider.
        ...(Boolean(record.previous_response_id) && { evidence_complete: false }),
        ...Object.fromEntries(Object.entries(record).filter(([name]) => !used.includes(name))),
        events: [...toEvents([system?.steps ?? []]), ...toEvents([...history, ...(answer?.steps ?? [])])],
      },
    };
  },
};
