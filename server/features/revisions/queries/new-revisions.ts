import { sql, type Insertable } from 'kysely';
import { findGaps } from '../../../core/calls.js';
import { hashInteraction } from '../../../core/hash.js';
import { readDocument, type Interaction } from '../../../core/interaction.js';
import { ExactNumber, stringifyJson } from '../../../core/json.js';
import { withoutSecrets } from '../../../core/mask-token.js';
import { excerpt, searchable, storable } from '../../../core/text.js';
import { parseTime } from '../../../core/time.js';
import type { Db } from '../../../platform/database/database.js';
import type { Tables } from '../../../platform/database/tables.js';
import { updateTwins } from './same-evidence.js';

/** An interaction in the form in which it is stored. */
export interface NewRevision {
  externalId: string;
  startedAt?: Date;
  /** The latest time that the conversation's own events give. */
  activeAt?: Date;
  receiptKeys?: number[];
  columns: Omit<Insertable<Tables['revisions']>, 'interaction_id' | 'number'>;
}

export function toNewRevision(interaction: Interaction): NewRevision {
  const { events } = interaction;
  const hash = hashInteraction(interaction);
  const messages = events.filter((event) => event.type === 'message');
  const opening =
    messages.find(({ role }) => role === 'user') ?? messages.find(({ role }) => role !== 'system');
  const tools = events.flatMap((event) => (event.type === 'tool_call' ? [storable(event.name)] : []));
  const document = stringifyJson(interaction);
  return {
    externalId: interaction.id,
    startedAt: parseTime(interaction.started_at ?? events.find((event) => event.at)?.at ?? ''),
    activeAt: lastActive(interaction),
    columns: {
      content_hash: hash.content,
      evidence_hash: hash.evidence,
      sent_hash: null,
      other_hashes: [],
      portable_hash: portableHash(document),
      document,
      tenant: interaction.tenant ?? null,
      release: interaction.release ?? null,
      tools: [...new Set(tools)],
      complete: findGaps(interaction).length === 0,
      summary: excerpt(opening?.text ?? interaction.intent ?? '', 160),
      search_text: searchText(interaction),
    },
  };
}

function portableHash(document: string): string | null {
  const portable = withoutSecrets(document);
  return portable === document ? null : hashInteraction(readDocument(portable)).content;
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
function searchText({ id, intent, attributes, events, tenant, release }: Interaction): string {
  const words: string[] = [];
  const collect = (value: unknown): void => {
    if (typeof value === 'string') words.push(value);
    else if (typeof value === 'number' || value instanceof ExactNumber) words.push(String(value));
    else if (typeof value === 'object' && value) Object.values(value).forEach(collect);
  };
  collect([id, intent, attributes]);
  for (const event of events) {
    if (event.type === 'message') collect([event.text, event.claims]);
    else
      for (const [field, value] of Object.entries(event))
        if (field !== 'type' && field !== 'at') collect(value);
  }
  collect([tenant, release]);
  return searchable(words.join('\n'));
}

/** A tool's name as the index of tools has it: an entry's size is limited. */
export function indexedName(tool: string): string {
  return tool.length <= 500 ? tool : Array.from(tool).slice(0, 500).join('');
}

/** Stores the revisions, makes each interaction's last one current, and returns their ids. */
export async function insertRevisions(
  db: Db,
  projectId: number,
  revisions: (NewRevision & { number: number })[],
): Promise<number[]> {
  if (!revisions.length) return [];
  const latest = new Map(revisions.map((revision) => [revision.externalId, revision]));
  const current = [...latest.values()].map(
    ({ externalId, number, startedAt, activeAt, receiptKeys, columns }) => ({
      external_id: storable(externalId),
      revision: number,
      occurred_at: startedAt,
      active_at: activeAt,
      receipt_keys: receiptKeys,
      tenant: columns.tenant && storable(columns.tenant),
      release: columns.release && storable(columns.release),
      tools: columns.tools.map(indexedName),
    }),
  );
  const tools = [...new Set(current.flatMap((one) => one.tools))];
  const { rows: interactions } = await sql<{ id: number; external_id: string }>`
    with named as (insert into tools select ${projectId}, unnest(${tools}::text[]) on conflict do nothing)
    insert into interactions (project_id, external_id, revision, occurred_at, active_at, receipt_keys, tenant, release, tools)
    select ${projectId}, external_id, revision, coalesce(occurred_at, now()), active_at, receipt_keys, tenant, release, tools
    from json_populate_recordset(null::interactions, ${JSON.stringify(current)}::text::json)
    on conflict (project_id, external_id) do update set
      (revision, active_at, receipt_keys, tenant, release, tools) = (excluded.revision, excluded.active_at,
        excluded.receipt_keys, excluded.tenant, excluded.release, excluded.tools),
      -- Only erasure bars an id, so one that has expired goes on.
      erased_at = null, expired_at = coalesce(interactions.erased_at, interactions.expired_at),
      -- A record with no time of its own keeps the time of its first import.
      occurred_at = coalesce(nullif(excluded.occurred_at, now()), interactions.occurred_at)
    returning id, external_id`.execute(db);
  const ids = new Map(interactions.map(({ id, external_id }) => [external_id, id]));
  const rows = await db
    .insertInto('revisions')
    .values(
      revisions.map(({ externalId, number, columns }) => ({
        interaction_id: ids.get(storable(externalId)) as number,
        number,
        ...columns,
      })),
    )
    .returning(['id', 'interaction_id', 'number'])
    .execute();
  await updateTwins(
    db,
    rows.flatMap(({ interaction_id, number }) => (number > 1 ? interaction_id : [])),
  );
  return rows.map(({ id }) => id);
}
