import { NotFoundError } from '../../core/errors.js';
import type { ErasureTarget } from '../../core/privacy.js';
import { excerpt } from '../../core/text.js';
import { audit } from '../../platform/audit.js';
import { lockProject } from '../../platform/database/projects.js';
import { atomically, type Scope } from '../../platform/database/scope.js';
import { selectFamilies, selectSummaries, type Family } from '../revisions/index.js';
import { eraseContent, selectErased } from './queries/erasure.js';

const UNKNOWN_LISTED = 10;

/** Those of the ids whose content was erased or has expired. Nothing more may be stored for them. */
export async function erasedAmong({ db, project }: Scope, ids: string[]): Promise<Set<string>> {
  return new Set(await selectErased(db, project.id, ids));
}

/** One mistyped id stops the whole request, since erasing cannot be undone. */
async function findFamilies({ db, project }: Scope, ids: string[]): Promise<Family[]> {
  const families = await selectFamilies(db, project.id, ids);
  const unknown = [...new Set(ids)].filter((id) => !families.has(id));
  if (!unknown.length) return [...new Set(ids.map((id) => families.get(id) as Family))];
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
  const families = await findFamilies(scope, ids);
  const currentOf = ({ revisions }: Family) => revisions.at(-1)?.id ?? 0;
  const summaries = await selectSummaries(scope.db, families.map(currentOf));
  return families.map((family) => ({
    id: family.id,
    aliases: namesOf(family).slice(1),
    revisions: family.revisions.length,
    summary: summaries.get(currentOf(family)) ?? '',
    erased: family.erased,
  }));
}

/** Removes the content of whole conversations, under every id that they have had. Doing it again is harmless. */
export function eraseInteractions(scope: Scope, ids: string[]) {
  return atomically(scope, async (inner) => {
    await lockProject(inner.db, inner.project.id, 'interactions');
    const families = await findFamilies(inner, ids);
    // What has only expired is marked as erased too, so that the request is on record.
    const pending = families.filter(({ erased }) => !erased || erased.expired);
    await eraseContent(
      inner.db,
      inner.project.id,
      pending.map(({ head }) => head),
      false,
    );
    for (const { id } of pending) await audit(inner, 'erased', id);
    return { erased: families.flatMap(namesOf) };
  });
}
