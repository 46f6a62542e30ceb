import type { Insertable } from 'kysely';
import { findGaps } from '../model/calls.js';
import { hashInteraction } from '../model/hash.js';
import type { Interaction } from '../model/interaction.js';
import { ExactNumber, stringifyJson } from '../model/json.js';
import { excerpt, storable } from '../model/text.js';
import { parseTime } from '../model/time.js';
import type { Tables } from './tables/index.js';

/** An interaction in the form in which it is stored. */
export interface Draft {
  externalId: string;
  startedAt?: Date;
  /** The latest time that the conversation's own events give. */
  activeAt?: Date;
  receiptKeys?: number[];
  columns: Omit<Insertable<Tables['revisions']>, 'interaction_id' | 'number'>;
}

export function draftRevision(interaction: Interaction): Draft {
  const { events } = interaction;
  const hash = hashInteraction(interaction);
  const messages = events.filter((event) => event.type === 'message');
  const opening =
    messages.find(({ role }) => role === 'user') ?? messages.find(({ role }) => role !== 'system');
  const tools = events.flatMap((event) => (event.type === 'tool_call' ? [storable(event.name)] : []));
  return {
    externalId: interaction.id,
    startedAt: parseTime(interaction.started_at ?? events.find((event) => event.at)?.at ?? ''),
    activeAt: lastActive(interaction),
    columns: {
      content_hash: hash.content,
      evidence_hash: hash.evidence,
      document: stringifyJson(interaction),
      tenant: interaction.tenant ?? null,
      release: interaction.release ?? null,
      tools: [...new Set(tools)],
      complete: findGaps(interaction).length === 0,
      summary: excerpt(opening?.text ?? interaction.intent ?? '', 160),
      search_text: searchText(interaction),
    },
  };
}

/** Receipts are left out: one that comes days later does not reopen the conversation. */
function lastActive({ events }: Interaction): Date | undefined {
  let last: Date | undefined;
  for (const { type, at } of events) {
    const time = at && type !== 'receipt' ? parseTime(at) : undefined;
    if (time && (!last || time > last)) last = time;
  }
  return last;
}

/** The record's own field names are left out, or a search for "message" would find everything. */
function searchText({ id, intent, attributes, events }: Interaction): string {
  const words: string[] = [];
  const collect = (value: unknown): void => {
    if (typeof value === 'string') words.push(value);
    else if (typeof value === 'number' || value instanceof ExactNumber) words.push(String(value));
    else if (typeof value === 'object' && value) Object.values(value).forEach(collect);
  };
  collect([id, intent, attributes]);
  for (const event of events) {
    if (event.type === 'message') collect([event.text, event.claims]);
    else collect({ ...event, type: undefined, at: undefined });
  }
  return storable(words.join('\n').toLowerCase());
}
