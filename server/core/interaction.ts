import { z } from 'zod';
import { ExactNumber, isJsonObject, parseJson, type Json, type JsonObject } from './json.js';
import { isTime, TIME_HINT } from './time.js';

export const MAX_EVENTS = 50_000;

// Payloads pass through untouched: zod's own object parsing would drop a `__proto__` key.
const json = z.custom<Json>((value) => value !== undefined, 'is required').meta({ description: 'Any JSON' });
const jsonObject = z.custom<JsonObject>(isJsonObject, 'expected an object').meta({ type: 'object' });

/** Text, or a number that is converted to text: ids and versions are often logged as numbers. */
const word = z.preprocess(
  (value) => (typeof value === 'number' || value instanceof ExactNumber ? String(value) : value),
  z.string(),
);

const amount = z
  .custom<number | string | ExactNumber>(
    (value) => typeof value === 'number' || typeof value === 'string' || value instanceof ExactNumber,
    'expected a number or text',
  )
  .meta({ type: ['number', 'string'] });

const time = z.string(TIME_HINT).refine(isTime, TIME_HINT);

/** A value that is indexed and appears in URLs. */
const key = word.pipe(
  z
    .string()
    .min(1, 'must not be empty')
    .max(500, 'is longer than 500 characters')
    .refine((text) => !/[\p{Cc}\p{Cs}]/u.test(text), 'must not hold control characters'),
);

const statedClaim = z.looseObject({
  action: z.string(),
  entity: word.optional(),
  tenant: word.optional(),
  state: z.string().optional(),
  amount: amount.optional(),
});

function event<const Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) {
  return z.object({
    type: z.literal(type),
    ...shape,
    at: time.optional(),
    agent: word.optional(),
    parent_call: word.optional().describe('The call that started the sub-agent whose work this is'),
  });
}

export const eventSchema = z.discriminatedUnion('type', [
  event('message', {
    role: z.enum(['user', 'assistant', 'system']),
    text: z.string(),
    intent: z.string().optional(),
    claims: z.array(statedClaim).optional(),
  }),
  event('tool_call', { id: word, name: z.string().min(1, 'must not be empty'), arguments: json.optional() }),
  event('tool_result', {
    call_id: word,
    content: json.optional(),
    status: z.enum(['ok', 'error', 'running', 'denied']).optional(),
    truncated: z.boolean().optional(),
  }),
  event('receipt', {
    action: z.string(),
    entity: word,
    state: z.string(),
    tenant: word.optional(),
    amount: amount.optional(),
    id: word.optional(),
  }),
  event('retrieval', {
    fact: z.string(),
    value: json,
    version: word.optional(),
    valid_from: time.optional(),
    valid_to: time.optional(),
  }),
  event('handoff', {
    id: word,
    to: z.string(),
    state: z.enum(['requested', 'accepted', 'rejected']),
    content: json.optional(),
  }),
  event('handle', {
    delegation_id: word,
    call_id: word,
    fingerprint: z.string().optional(),
    signed_at: time.optional(),
    signature: z.string().optional(),
    verified: z.boolean().optional().describe('Whether the signature was found right on arrival'),
    consumed: z.boolean(),
  }),
  event('gap', {
    cause: z
      .string()
      .describe('Why something that happened here is not in the record, or was not understood'),
    content: json.optional(),
  }),
]);

/** The native record. */
export const recordSchema = z.object({
  id: key.optional(),
  tenant: key.optional(),
  release: key.optional(),
  intent: z.string().optional(),
  started_at: time.optional(),
  evidence_complete: z.boolean().optional(),
  attributes: jsonObject.optional(),
  events: z.array(eventSchema).max(MAX_EVENTS, `holds more than ${MAX_EVENTS} events`),
});

/**
 * A record with a provider's messages in place of events. It only documents the API; no input is parsed with
 * it.
 */
export const chatRecordSchema = recordSchema.omit({ events: true }).extend({
  messages: z
    .array(z.looseObject({}))
    .describe('As OpenAI, Anthropic, Gemini, LangChain or Vercel AI write them'),
});

export type Event = z.infer<typeof eventSchema>;
export type EventOf<Type extends Event['type']> = Extract<Event, { type: Type }>;
export type StatedClaim = z.infer<typeof statedClaim>;
export type Interaction = z.infer<typeof recordSchema> & { id: string };

/** What an import fills in where a record lacks it. */
export const recordDefaultsSchema = z.object({
  release: key.optional().describe('For records that name no release'),
  tenant: key.optional().describe('For records that name no tenant'),
});

export type RecordDefaults = z.infer<typeof recordDefaultsSchema>;

export function withDefaults(interaction: Interaction, { release, tenant }: RecordDefaults): Interaction {
  return {
    ...interaction,
    ...(release && { release: interaction.release ?? release }),
    ...(tenant && { tenant: interaction.tenant ?? tenant }),
  };
}

/** Reads a stored record, which was checked when it came. */
export function readDocument(document: string): Interaction {
  return parseJson(document) as unknown as Interaction;
}
