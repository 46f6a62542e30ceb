import { NotFoundError } from '../../core/errors.js';
import { parseJson, stringifyJson, type JsonObject } from '../../core/json.js';
import type { Scope } from '../../platform/database/scope.js';
import { selectRevision, streamDocuments, type Chosen, type Revision } from './queries/revisions.js';
import { selectTotals } from './queries/totals.js';

const LARGE = 5000;

export async function totalInteractions({ db, project }: Scope): Promise<number> {
  return (await selectTotals(db, project.id)).interactions;
}

/** In a large project, a page is sent first, and the parts that need every interaction load afterwards. */
export async function isLarge(scope: Scope): Promise<boolean> {
  return (await totalInteractions(scope)) > LARGE;
}

export async function findRevision({ db, project }: Scope, id: string, number?: number): Promise<Revision> {
  const revision = await selectRevision(db, project.id, id, number);
  if (revision) return revision;
  throw new NotFoundError(
    `There is no ${number ? `revision ${number} of an ` : ''}interaction "${id}" in this project.`,
  );
}

/** Native JSON Lines. With all revisions, each line says which it is, so that importing them twice is harmless. */
export async function* exportInteractions(
  { db, project }: Scope,
  allRevisions: boolean,
  only?: Chosen[],
): AsyncGenerator<string> {
  for await (const row of streamDocuments(db, project.id, allRevisions, only)) {
    const { number, merged, external_id: id } = row;
    const document = merged
      ? stringifyJson({ ...(parseJson(row.document) as JsonObject), id })
      : row.document;
    yield allRevisions ? `${document.slice(0, -1)},"saydo_revision":${number}}\n` : `${document}\n`;
  }
}
