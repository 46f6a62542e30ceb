import { InputError } from '../../core/errors.js';
import { hashInteraction } from '../../core/hash.js';
import { readDocument, type Interaction } from '../../core/interaction.js';
import { excerpt } from '../../core/text.js';
import { lockProject } from '../../platform/database/projects.js';
import { atomically, type Scope } from '../../platform/database/scope.js';
import { copyOutsideResults, handleKey, insertLiveBatch } from '../detection/index.js';
import { maskAfterUpdates, maskerOf, noteMaskedIds, type Masker } from '../privacy/index.js';
import {
  insertRevisions,
  selectFamilies,
  toNewRevision,
  type Family,
  type NewRevision,
} from '../revisions/index.js';
import type { Change } from './imports.js';
import {
  contentHashes,
  isAmong,
  keepEvidenceHash,
  matchRevisions,
  type KnownRevision,
} from './known-revisions.js';
import { prepare, type Prepared } from './prepare.js';
import { insertJoins, updateReceipts } from './queries/receipts.js';
import { joinReceipts, type Joined } from './receipts/join-receipts.js';

export interface Incoming {
  prepared: Prepared;
  /** The number that an export of all revisions gave this content. */
  revision?: number;
}

/** For a record that is in this process already. */
export async function incoming(scope: Scope, interactions: Interaction[]): Promise<Incoming[]> {
  const masker = await maskerOf(scope);
  return interactions.map((interaction) => ({ prepared: prepare(interaction, masker, handleKey()) }));
}

function maskedAsNow(prepared: Prepared, masker: Masker): Prepared {
  if (prepared.masking === masker.setting) return prepared;
  const again = prepare(readDocument(prepared.newRevision.columns.document), masker, handleKey());
  return { ...again, unmasked: prepared.unmasked ?? again.unmasked };
}

export interface Stored {
  /** For each record in turn. */
  changes: (Change | InputError)[];
  /** The ids of the revisions that were stored: for `judgeAdded`, after the commit. */
  added: number[];
}

type Known = KnownRevision & { external_id: string };

/**
 * All interactions are stored through here: it joins their receipts, and stores what is new as revisions.
 *
 * A log may hold an interaction several times as it grew, so content that an earlier revision had is usually
 * a replay. Given `replays`, such a record counts as unchanged, and the map keeps that revision's number
 * under its id until a later record supersedes it. Without the map it becomes current again.
 */
export function storeInteractions(
  scope: Scope,
  records: Incoming[],
  replays?: Map<string, number>,
): Promise<Stored> {
  return atomically(scope, async (inner) => {
    const { db, project } = inner;
    await lockProject(db, project.id, 'interactions');
    const masker = await maskerOf(inner);
    const ready = records.map(({ prepared }) => maskedAsNow(prepared, masker));
    const ids = ready.map(({ newRevision }) => newRevision.externalId);
    const families = await selectFamilies(db, project.id, ids);
    const joined = await joinReceipts(inner, ready, families, masker);
    const histories = new Map<string, Known[]>(
      ids.map((id) => [id, [...(families.get(id)?.revisions ?? [])]]),
    );

    const fresh: (NewRevision & { number: number })[] = [];
    const changes = joined.map(({ id, records: withReceipts, keys }, index): Change | InputError => {
      const [family, history] = [families.get(id), histories.get(id) as Known[]];
      const prepared = ready[index] as Prepared;
      const newRevision = withReceipts ? toNewRevision(withReceipts.whole) : prepared.newRevision;
      const { columns } = newRevision;
      const { content_hash } = columns;
      const sent_hash = withReceipts ? hashInteraction(withReceipts.sent).content : content_hash;
      // A receipt that has just joined makes it more than the record that arrived.
      const unmasked =
        content_hash === prepared.newRevision.columns.content_hash ? prepared.unmasked : undefined;
      const matches = matchRevisions(history, masker.on, content_hash, sent_hash, prepared.unmasked?.content);
      const matching = new Set<Known | undefined>(history.filter((_, at) => matches[at]));
      const same = (known?: Known) => matching.has(known);
      replays?.delete(id);
      const outcome = family && erasedOrMergedOutcome(id, family, history.some(same));
      if (outcome) return outcome;

      const own = history.filter(({ external_id }) => external_id === id);
      if (isAmong(contentHashes(own.at(-1), masker.on), content_hash, unmasked?.content)) return 'unchanged';
      // A record with a revision number comes from an export of all revisions, so it is compared with that
      // revision.
      const { revision } = records[index] as Incoming;
      if (revision && (same(own[revision - 1]) || same(history[revision - 1]))) return 'unchanged';
      const earlier = replays && !revision ? own.findLastIndex(same) : -1;
      if (earlier >= 0) {
        replays?.set(id, earlier + 1);
        return 'unchanged';
      }
      columns.other_hashes = Object.values(prepared.unmasked ?? {});
      keepEvidenceHash(columns, unmasked?.evidence, history);
      history.push({ ...columns, external_id: id, sent_hash });
      if (withReceipts) columns.sent_hash = sent_hash;
      fresh.push({ ...newRevision, receiptKeys: keys, number: own.length + 1 });
      return own.length ? 'updated' : 'created';
    });

    const revisionIds = await insertRevisions(db, project.id, fresh);
    await insertLiveBatch(db, project.id, revisionIds);
    const updates = revisionIds.filter((_, index) => fresh[index]?.number !== 1);
    await copyOutsideResults(db, project.id, updates);
    await maskAfterUpdates(inner, masker, updates);
    const accepted = joined.filter(
      ({ id }, index) => !families.get(id)?.erased || changes[index] === 'updated',
    );
    await insertJoins(db, project.id, accepted.flatMap(joinsOf));
    await updateReceipts(
      db,
      accepted.flatMap((one) => one.remasked),
    );
    await noteMaskedIds(
      inner,
      masker,
      fresh.map(({ columns }) => columns.document),
    );
    return { changes, added: revisionIds };
  });
}

function joinsOf({ receipts, id }: Joined) {
  return receipts.map((receipt) => ({ receipt, interaction: id }));
}

/**
 * The outcome of a record whose id was erased or merged, or that has expired; undefined for any other. A log that is
 * imported every night still holds records that have expired or been merged, so known content is not an error.
 */
export function erasedOrMergedOutcome(
  id: string,
  family: Family,
  isKnown: boolean,
): 'unchanged' | InputError | undefined {
  const refusal = erasedError(id, family);
  if (refusal) return refusal;
  if (isKnown && (family.erased || family.id !== id)) return 'unchanged';
  if (family.id === id) return undefined;
  return new InputError(
    `"${excerpt(id, 100)}" has become part of "${excerpt(family.id, 100)}"; send the whole conversation under that id`,
  );
}

/** Only erasure on request bars an id. */
export function erasedError(id: string, family?: Family): InputError | undefined {
  if (!family?.erased || family.erased.expired) return undefined;
  const day = family.erased.at.toISOString().slice(0, 10);
  return new InputError(
    `"${excerpt(id, 100)}" was erased on ${day}, and nothing more is stored under its id`,
  );
}
