import { isDeepStrictEqual } from 'node:util';
import { pairCalls } from '../../../core/calls.js';
import { readDocument, type Event, type Interaction } from '../../../core/interaction.js';
import { stringifyJson } from '../../../core/json.js';
import { MIN_RECEIPT_ID, receiptKey, type ReceiptEvent } from '../../../core/receipt.js';
import { parseTime } from '../../../core/time.js';
import { isLookup } from '../../../detectors/evidence/tools.js';
import { findIds } from '../../../detectors/language/mentions.js';
import { append } from '../../../detectors/language/words.js';
import { leavesOf } from '../../../detectors/shared/payloads.js';
import type { Masker } from '../../../importers/masking/masker.js';
import type { Scope } from '../../../platform/database/scope.js';
import { maskInteraction } from '../../privacy/index.js';
import type { Family, NewRevision } from '../../revisions/index.js';
import { selectReceiptsKeyed, selectReceiptsNaming, type StoredReceipt } from '../queries/receipts.js';

const ID_FIELD = /\b(?:id|ref|reference|receipt|number|code|confirmation)$/;
/** Bounds the index entries of one interaction. */
const MAX_IDS = 1000;
const MAX_TEXT = 4000;

export interface Joined {
  id: string;
  /**
   * Only if it has receipts. `sent` is the interaction without those that were sent separately, even if it included
   * them, as an export does.
   */
  records?: { sent: Interaction; whole: Interaction };
  receipts: number[];
  /** The receipts in which more was masked, using what the conversation revealed. */
  remasked: StoredReceipt[];
  keys: number[];
}

/**
 * The ids by which a receipt is matched to this conversation: those of its receipts, those that its spans
 * gave, and those that its actions returned. Lookups are left out, because reading about a refund does not
 * mean that this conversation made it.
 */
export function receiptIdsIn({ attributes, events }: Interaction): string[] {
  const returned = pairCalls(events)
    .calls.filter(({ call, results }) => results.length > 0 && !isLookup(call))
    .flatMap(({ results }) => results.flatMap(({ result }) => leavesOf(result.content)))
    .flatMap(({ field, text }) => [
      ...(ID_FIELD.test(field) || field === '' ? [text] : []),
      ...findIds(text.slice(0, MAX_TEXT)).flatMap((id) => [id, id.replace(/^#/, '')]),
    ]);
  const own = events.flatMap((event) => (event.type === 'receipt' && event.id ? [event.id] : []));
  const given = leavesOf(attributes?.['app.agent.receipt_id']).map(({ text }) => text);
  const ids = [...own, ...given, ...returned].filter(
    ({ length }) => length >= MIN_RECEIPT_ID && length <= 500,
  );
  return [...new Set(ids)].slice(0, MAX_IDS);
}

/** Gives each interaction the stored receipts that belong to it, after its own events, in order of arrival. */
export async function joinReceipts(
  { db, project }: Scope,
  prepared: { newRevision: NewRevision; receiptIds: string[] }[],
  families: Map<string, Family>,
  masker: Masker,
): Promise<Joined[]> {
  const namesOf = ({ externalId: id }: NewRevision) => [
    ...new Set([id, ...(families.get(id)?.revisions.map(({ external_id }) => external_id) ?? [])]),
  ];
  const named = indexBy(
    await selectReceiptsNaming(
      db,
      project.id,
      prepared.flatMap(({ newRevision }) => namesOf(newRevision)),
    ),
    ({ interaction }) => [interaction],
  );
  const found = prepared.map(({ newRevision, receiptIds }) => {
    const own = namesOf(newRevision).flatMap((name) => named.get(name) ?? []);
    const interaction = own.length ? readDocument(newRevision.columns.document) : undefined;
    const ids = interaction
      ? receiptIdsIn({ ...interaction, events: [...interaction.events, ...own.map(({ event }) => event)] })
      : receiptIds;
    return { newRevision, read: interaction, own, ids, keys: ids.map(receiptKey) };
  });
  const keyed = indexBy(
    await selectReceiptsKeyed(db, project.id, [...new Set(found.flatMap(({ keys }) => keys))]),
    ({ event: { id = '' } }) => masker.idForms(id),
  );
  return found.map(({ newRevision: { externalId: id, columns }, read, own, ids, keys }) => {
    const stored = [...new Set([...own, ...ids.flatMap((one) => keyed.get(one) ?? [])])].sort(
      (a, b) => a.id - b.id,
    );
    if (!stored.length) return { id, receipts: [], remasked: [], keys };
    const interaction = read ?? readDocument(columns.document);
    // The receipt or the conversation may have masked a value that the other still has unmasked.
    const inContext = masker.within([interaction]);
    const receipts = stored.map((receipt) => ({ ...receipt, event: inContext.receipt(receipt.event) }));
    const { sent, whole } = withReceipts(
      interaction,
      receipts.map(({ event }) => event),
    );
    return {
      id,
      records: { sent, whole: maskInteraction(masker, whole) },
      receipts: receipts.map((receipt) => receipt.id),
      remasked: receipts.filter(({ event }, at) => !isDeepStrictEqual(event, stored[at]?.event)),
      keys,
    };
  });
}

function indexBy(receipts: StoredReceipt[], keysOf: (receipt: StoredReceipt) => unknown[]) {
  const index = new Map<unknown, StoredReceipt[]>();
  for (const receipt of receipts) {
    for (const key of keysOf(receipt)) append(index, key, receipt);
  }
  return index;
}

/** A CSV file gives an amount as text and JSON as a number; it is the same receipt. */
export function receiptIdentity(event: Event): string {
  if (event.type !== 'receipt') return '';
  const { action, entity, state, tenant, amount, id, at } = event;
  return stringifyJson([
    action.toLowerCase(),
    entity.normalize(),
    state.toLowerCase(),
    tenant,
    amount
      ?.toString()
      .replace(/(\.\d*?)0+$/, '$1')
      .replace(/\.$/, ''),
    id,
    at && parseTime(at),
  ]);
}

function withReceipts(interaction: Interaction, receipts: ReceiptEvent[]) {
  // A receipt that came back stands where it came last.
  const added = new Map<string, ReceiptEvent>();
  for (const event of receipts) {
    added.delete(receiptIdentity(event));
    added.set(receiptIdentity(event), event);
  }
  const end = interaction.events.findLastIndex((event) => !added.has(receiptIdentity(event))) + 1;
  const events = interaction.events.slice(0, end);
  // A receipt that the record holds is not added, unless it takes back another that is.
  const inRecord = new Set(events.map(receiptIdentity));
  const changed = new Set<string>();
  for (const [identity, event] of added) {
    const subject = `${event.action} ${event.entity}`.toLowerCase();
    if (inRecord.has(identity) && !changed.has(subject)) added.delete(identity);
    else changed.add(subject);
  }
  // A copy that came with the record stays as it is, so that also sending it separately changes nothing.
  for (const event of interaction.events.slice(end)) {
    if (event.type === 'receipt' && added.has(receiptIdentity(event)))
      added.set(receiptIdentity(event), event);
  }
  return {
    sent: { ...interaction, events },
    whole: { ...interaction, events: [...events, ...added.values()] },
  };
}
