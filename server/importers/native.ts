import { z } from 'zod';
import { hashInteraction } from '../core/hash.js';
import { recordSchema, type Event, type Interaction } from '../core/interaction.js';
import { isJsonObject, type Json, type JsonObject } from '../core/json.js';
import { toIdentifier } from '../core/text.js';
import { validate } from '../core/validate.js';
import type { Format } from './format.js';

export const native: Format = {
  read: (record) => ((record.events ?? null) === null ? undefined : { format: 'Saydo', record }),
};

export interface ImportedRecord {
  interaction: Interaction;
  /** The number that an export of all revisions gave this content. */
  revision?: number;
  /** The name of the format that it was written in. */
  format?: string;
}

const schema = recordSchema.extend({ saydo_revision: z.int().min(1).optional() });
const PAYLOADS = new Set(['arguments', 'content', 'value']);

/** Checks a native record. Unknown fields are kept: a record's as attributes, an event's where they are. */
export function readNative(raw: JsonObject): ImportedRecord {
  const fields = withoutNulls(raw);
  const events = Array.isArray(fields.events) ? fields.events.map(tidyEvent) : fields.events;
  const { id, saydo_revision: revision, ...record } = validate(schema, { ...fields, events });

  const unknown = Object.entries(fields).filter(([name]) => !Object.hasOwn(schema.shape, name));
  if (unknown.length) record.attributes = { ...Object.fromEntries(unknown), ...record.attributes };
  record.events = record.events.map((event, index) =>
    Object.assign((events as Event[])[index] as Event, event),
  );

  return { interaction: { id: id ?? hashInteraction(record).content.slice(0, 24), ...record }, revision };
}

function tidyEvent(event: Json): Json {
  if (!isJsonObject(event)) return event;
  const tidy = withoutNulls(event, PAYLOADS);
  for (const name of ['type', 'role']) {
    const keyword = tidy[name];
    if (
      typeof keyword === 'string' &&
      /[^a-z_]/.test(keyword) &&
      (name === 'type' || tidy.type === 'message')
    )
      tidy[name] = toIdentifier(keyword);
  }
  if (Array.isArray(tidy.claims)) {
    tidy.claims = tidy.claims.map((claim) => (isJsonObject(claim) ? withoutNulls(claim) : claim));
  }
  return tidy;
}

/** Exporters write null for a field that has no value; in a payload, null is the value. */
function withoutNulls(object: JsonObject, keep?: Set<string>): JsonObject {
  if (!Object.values(object).includes(null)) return { ...object };
  return Object.fromEntries(
    Object.entries(object).filter(([name, value]) => value !== null || keep?.has(name)),
  );
}
