import { lockProject } from '../../platform/database/projects.js';
import { atomically, type Scope } from '../../platform/database/scope.js';
import { copyOutsideResults } from '../detection/index.js';
import { maskAcrossRevisions, maskerOf } from '../privacy/index.js';
import { findRevision, selectFamilies, updateAliases, updateTwins } from '../revisions/index.js';
import { incoming, storeInteractions, type Stored } from './store-interactions.js';

/**
 * Makes `fromId` an alias of `intoId`, which must be stored already. Its revisions and labels stay where they
 * are, and its receipts pass to `intoId`. Nothing happens if `fromId` was never stored, or is an alias already.
 */
export function mergeInteraction(scope: Scope, fromId: string, intoId: string): Promise<Stored['added']> {
  return atomically(scope, async (inner) => {
    await lockProject(inner.db, inner.project.id, 'interactions');
    const from = (await selectFamilies(inner.db, inner.project.id, [fromId])).get(fromId);
    if (from?.id !== fromId) return [];
    const into = await findRevision(inner, intoId);
    if (into.interaction_id === from.head) return [];
    await updateAliases(inner.db, from.head, into.interaction_id);
    await updateTwins(inner.db, [into.interaction_id]);
    await copyOutsideResults(inner.db, inner.project.id, [into.id, ...from.revisions.map(({ id }) => id)]);
    if (into.erased) return [];
    await maskAcrossRevisions(inner, await maskerOf(inner), [into.interaction_id]);
    return (await storeInteractions(inner, await incoming(inner, [into.interaction]))).added;
  });
}
