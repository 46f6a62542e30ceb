import { InputError } from '../../core/errors.js';
import type { Question } from '../../core/guideline.js';
import { sha256 } from '../../core/hash.js';
import { count } from '../../core/text.js';
import type { Scope } from '../../platform/database/scope.js';
import { selectLastLabelId } from '../labels/index.js';
import { selectAdjudicated, type NewItem } from './queries/queues.js';
import type { Assignment } from './queue.js';

/** A revision to queue. With `afresh`, the labels that it has do not count towards the item. */
export interface PickedRevision {
  revisionId: number;
  /** How many people label it, in place of the queue's setting. */
  reviewers?: number;
  /** A reviewer who is not to get it. */
  notFor?: number;
  afresh?: boolean;
}

/** Picks `n` of the ids by a salted hash, so the choice is unrelated to the items' content. */
function pickAtRandom(ids: number[], n: number, salt: string): Set<number> {
  if (n === 0) return new Set();
  const keyed = ids.map((id) => [sha256(`${salt}:${id}`), id] as const);
  return new Set(
    keyed
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .slice(0, n)
      .map(([, id]) => id),
  );
}

/**
 * Says for each item how many labels it needs and whether it shows hints, and mixes in the known ones.
 * The shares hold for the whole queue, which has `size` items already.
 */
export async function assignItems(
  { db }: Scope,
  queue: { id: number; question: Question; size: number },
  picks: PickedRevision[],
  { reviewers, overlap, unhinted, known }: Assignment,
): Promise<NewItem[]> {
  const lastLabel = await selectLastLabelId(db);
  const ids = picks.map(({ revisionId }) => revisionId);
  const checks = known ? await chooseKnown() : [];
  const more = (share: number, added: number[], round: (n: number) => number) =>
    round(share * (queue.size + added.length)) - round(share * queue.size);
  const doubled = pickAtRandom(ids, more(overlap, ids, Math.round), `overlap ${queue.id}`);
  const all = [...ids, ...checks];
  const bare = pickAtRandom(all, more(unhinted, all, Math.floor), `hints ${queue.id}`);

  const items = picks.map(({ revisionId, reviewers: own, notFor = null, afresh }): NewItem => ({
    revision_id: revisionId,
    needed: (own ?? reviewers) + Number(doubled.has(revisionId)),
    after_label: afresh ? lastLabel : 0,
    not_for: notFor,
    hints: !bare.has(revisionId),
    known: false,
  }));
  for (const id of checks) {
    // Never last, because a known item is offered only if an ordinary item is left too.
    const at = Number.parseInt(sha256(`place ${queue.id}:${id}`).slice(0, 8), 16) % items.length;
    items.splice(at, 0, {
      revision_id: id,
      needed: 1,
      after_label: lastLabel,
      not_for: null,
      hints: !bare.has(id),
      known: true,
    });
  }
  return items;

  async function chooseKnown(): Promise<number[]> {
    const queued = new Set(ids);
    const adjudicated = await selectAdjudicated(db, queue.question.id, queue.question.guideline.number);
    const candidates = adjudicated.filter((id) => !queued.has(id));
    if (candidates.length < known) {
      throw new InputError(
        `Only ${count(candidates.length, 'other item has', 'other items have')} been adjudicated under the current guideline, so ${known} cannot be mixed in.`,
      );
    }
    return [...pickAtRandom(candidates, known, `known ${queue.id}`)];
  }
}
