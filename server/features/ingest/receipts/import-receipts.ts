import type { InputError } from '../../../core/errors.js';
import { sha256 } from '../../../core/hash.js';
import { receiptKey, type Receipt, type ReceiptListing } from '../../../core/receipt.js';
import { count } from '../../../core/text.js';
import { readReceipts } from '../../../importers/receipts.js';
import { unreadColumnsWarning } from '../../../importers/table.js';
import type { Upload } from '../../../importers/upload.js';
import { chunks, type Scope } from '../../../platform/database/scope.js';
import { maskerOf, watchReceipts } from '../../privacy/index.js';
import { selectFamilies, selectInteractions } from '../../revisions/index.js';
import { runImport, type Change, type Imported } from '../imports.js';
import { judgeAdded } from '../judge-added.js';
import {
  countReceipts,
  insertReceipts,
  selectRevisionsForReceipts,
  selectWaiting,
  selectWaitingByHash,
  type NewReceipt,
} from '../queries/receipts.js';
import { erasedError, incoming, storeInteractions, type Stored } from '../store-interactions.js';
import { receiptIdentity } from './join-receipts.js';
import { ReturningReceipts } from './returning-receipts.js';
import { UnknownStates } from './unknown-states.js';

const PER_PAGE = 50;
const REVISED_AT_ONCE = 100;

/**
 * Stores receipts, and revises the interactions that they belong to. A receipt whose interaction has not
 * arrived waits for it.
 */
export async function importReceipts(scope: Scope, upload: Upload): Promise<Imported> {
  const unread = new Set<string>();
  const returning = new ReturningReceipts();
  const unknownStates = await UnknownStates.of(scope);
  let added: Stored['added'] = [];
  let waiting = 0;
  return runImport(scope, upload, {
    kind: 'receipts',
    read: (bytes) => readReceipts(bytes, unread),
    async store(inner, receipts) {
      const stored = await storeReceipts(inner, receipts, returning);
      unknownStates.add(receipts.map(({ event }) => event));
      added = stored.added;
      waiting += stored.waiting;
      return stored.changes;
    },
    postponed: {
      any: () => returning.any(),
      async storeNext(inner) {
        const rows = await returning.take(inner, REVISED_AT_ONCE);
        const fresh = await insertReceipts(inner.db, inner.project.id, rows);
        added = await revise(inner, rows);
        return fresh.size;
      },
    },
    afterCommit: () => judgeAdded(scope, added),
    warnings: () => [
      ...unknownStates.warnings(),
      waiting > 0 &&
        `${count(waiting, 'receipt')} found no conversation yet, and will be joined when it arrives.`,
      returning.warning(),
      unreadColumnsWarning(unread),
    ],
  });
}

async function storeReceipts(
  scope: Scope,
  receipts: Receipt[],
  returning: ReturningReceipts,
): Promise<Stored & { waiting: number }> {
  const { db, project } = scope;
  const masker = await maskerOf(scope);
  const families = await selectFamilies(
    db,
    project.id,
    receipts.flatMap(({ interaction }) => interaction ?? []),
  );
  const keysOf = (ids: string[]) => [...new Set(ids)].map(receiptKey);
  const hashOf = ({ interaction = '', event }: Receipt) => sha256(`${interaction} ${receiptIdentity(event)}`);
  // A receipt that was stored before masking began is known by what was sent.
  const unmasked = await selectWaitingByHash(db, project.id, receipts.map(hashOf));
  const rows = receipts.map(({ interaction, event: raw }) => {
    const [event, sent] = [masker.receipt(raw), hashOf({ interaction, event: raw })];
    const { id = '' } = event;
    const keys = interaction === undefined ? keysOf(masker.idForms(id)) : [];
    return { hash: unmasked.has(sent) ? sent : hashOf({ interaction, event }), interaction, keys, event };
  });
  const refusalOf = ({ interaction = '' }: Receipt) => erasedError(interaction, families.get(interaction));
  const accepted = rows.filter((row) => !refusalOf(row));
  const fresh = await insertReceipts(db, project.id, accepted);

  // A conversation that was stored before masking began has the receipt's id as it was sent.
  const newRows = rows.flatMap((row, at) => {
    const sentKeys = row.keys.length ? keysOf([receipts[at]?.event.id ?? '']) : [];
    return fresh.has(row.hash) ? [{ ...row, keys: [...row.keys, ...sentKeys] }] : [];
  });
  const added = await revise(scope, newRows);
  await returning.note(scope, accepted, fresh);
  await watchReceipts(scope, masker, [...fresh]);

  const known = await selectWaitingByHash(
    db,
    project.id,
    rows.map(({ hash }) => hash),
  );
  const changes = rows.map(
    (row): Change | InputError => refusalOf(row) ?? (fresh.delete(row.hash) ? 'created' : 'unchanged'),
  );
  return { changes, added, waiting: [...known.values()].filter(Boolean).length };
}

/** Joins receipts that have just been stored to their conversations. */
async function revise(scope: Scope, receipts: NewReceipt[]): Promise<Stored['added']> {
  const { db, project } = scope;
  const families = await selectFamilies(
    db,
    project.id,
    receipts.flatMap(({ interaction }) => interaction ?? []),
  );
  const revisionIds = await selectRevisionsForReceipts(
    db,
    project.id,
    [...families.values()].map(({ id }) => id),
    receipts.flatMap(({ keys }) => keys),
  );
  const added: Stored['added'] = [];
  for (const batch of chunks(revisionIds, REVISED_AT_ONCE)) {
    const records = (await selectInteractions(db, batch)).map(([, interaction]) => interaction);
    added.push(...(await storeInteractions(scope, await incoming(scope, records))).added);
  }
  return added;
}

export async function listReceipts({ db, project }: Scope, page: number): Promise<ReceiptListing> {
  const counts = await countReceipts(db, project.id);
  const receipts = await selectWaiting(db, project.id, PER_PAGE, (page - 1) * PER_PAGE);
  return { ...counts, receipts, page, pages: Math.ceil(counts.waiting / PER_PAGE) };
}
