import { NotFoundError } from '../../core/errors.js';
import { parseJson } from '../../core/json.js';
import type { ErasureTarget } from '../../core/privacy.js';
import { receiptKey, type ReceiptEvent } from '../../core/receipt.js';
import { count, excerpt, storable } from '../../core/text.js';
import { audit } from '../../platform/audit.js';
import { lockProject } from '../../platform/database/projects.js';
import { atomically, type Scope } from '../../platform/database/scope.js';
import { selectFamilies, selectSummaries, type Family } from '../revisions/index.js';
import { compactIfQuick } from './compact.js';
import { eraseFromImports } from './erase-from-imports.js';
import { eraseContent, eraseSharedNotes, selectErased } from './queries/erasure.js';
import { deleteWaiting, selectWaitingFor } from './queries/waiting-receipts.js';

const UNKNOWN_LISTED = 10;

/** Those of the ids that were erased on request. Nothing more may be stored for them. */
export async function erasedAmong({ db, project }: Scope, ids: string[]): Promise<Set<string>> {
  return new Set(await selectErased(db, project.id, ids));
}

/** The waiting receipts, by the interaction that they name or else by their own id. */
async function findWaiting({ db, project }: Scope, ids: string[]): Promise<Map<string, number[]>> {
  const found = new Map<string, number[]>();
  for (const row of await selectWaitingFor(db, project.id, ids.map(storable), ids.map(receiptKey))) {
    const id = row.interaction ?? (parseJson(row.document) as unknown as ReceiptEvent).id ?? '';
    if (ids.includes(id) && !found.get(id)?.push(row.id)) found.set(id, [row.id]);
  }
  return found;
}

/**
 * The conversations with these ids, and the receipts that wait under the other ids. One mistyped id stops the whole
 * request, since erasing cannot be undone. Spaces around an id count only if there is such an id.
 */
async function findTargets(scope: Scope, typed: string[]) {
  const known = await selectFamilies(
    scope.db,
    scope.project.id,
    typed.flatMap((id) => [id, id.trim()]),
  );
  const ids = [...new Set(typed.map((id) => (known.has(id) ? id : id.trim())))];
  const receipts = await findWaiting(
    scope,
    ids.filter((id) => !known.has(id)),
  );
  const unknown = ids.filter((id) => !known.has(id) && !receipts.has(id));
  if (!unknown.length) return { families: [...new Set(ids.flatMap((id) => known.get(id) ?? []))], receipts };
  const names = unknown.slice(0, UNKNOWN_LISTED).map((id) => `"${excerpt(id, 100)}"`);
  const more = unknown.length > names.length ? ` or ${unknown.length - names.length} more` : '';
  throw new NotFoundError(
    `There is no interaction ${names.join(', ')}${more} in this project, so nothing was erased.`,
  );
}

function namesOf({ id, revisions }: Family): string[] {
  return [...new Set([id, ...revisions.map(({ external_id }) => external_id)])];
}

/** What erasing these ids would remove. */
export async function previewErasure(scope: Scope, ids: string[]): Promise<ErasureTarget[]> {
  const { families, receipts } = await findTargets(scope, ids);
  const currentOf = ({ revisions }: Family) => revisions.at(-1)?.id ?? 0;
  const summaries = await selectSummaries(scope.db, families.map(currentOf));
  return [
    ...families.map((family) => ({
      id: family.id,
      aliases: namesOf(family).slice(1),
      revisions: family.revisions.length,
      summary: summaries.get(currentOf(family)) ?? '',
      erased: family.erased,
    })),
    ...[...receipts].map(([id, { length }]) => ({
      id,
      aliases: [],
      revisions: 0,
      summary: `No conversation, and ${count(length, 'waiting receipt')}`,
    })),
  ];
}

/** Removes the content of whole conversations, under every id that they have had. Doing it again is harmless. */
export async function eraseInteractions(scope: Scope, ids: string[]) {
  const erased = await atomically(scope, async (inner) => {
    const { db, project } = inner;
    await lockProject(db, project.id, 'interactions');
    const { families, receipts } = await findTargets(inner, ids);
    const heads = families.map(({ head }) => head);
    await eraseFromImports(inner, heads);
    await eraseSharedNotes(db, project.id, heads);
    // What has only expired is marked as erased too, so that the request is on record and the id is barred.
    const pending = families.filter((family) => family.erased?.expired ?? true);
    await eraseContent(
      db,
      project.id,
      pending.map(({ head }) => head),
      false,
    );
    const names = families.flatMap(namesOf);
    const waiting = [...receipts.values(), ...(await findWaiting(inner, names)).values()];
    await deleteWaiting(db, project.id, waiting.flat());
    for (const { id } of pending) await audit(inner, 'erased', id);
    for (const id of receipts.keys()) await audit(inner, 'deleted the receipts that waited for', id);
    return [...names, ...receipts.keys()];
  });
  if (!scope.db.isTransaction) await compactIfQuick(scope.db);
  return { erased };
}

/** Deletes a receipt that has joined no conversation. It can be sent again. */
export async function deleteWaitingReceipt(scope: Scope, id: number): Promise<void> {
  await atomically(scope, async (inner) => {
    await lockProject(inner.db, inner.project.id, 'interactions');
    if (!(await deleteWaiting(inner.db, inner.project.id, [id]))) {
      throw new NotFoundError(
        'This receipt is not waiting any more. It has joined its conversation, or was deleted.',
      );
    }
    await audit(inner, 'deleted', 'a waiting receipt');
  });
  await compactIfQuick(scope.db);
}
