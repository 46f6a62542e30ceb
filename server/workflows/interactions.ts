import { NotFoundError } from '../model/errors.js';
import { parseJson, stringifyJson, type JsonObject } from '../model/json.js';
import { PAGE_SIZE, type Facets, type Filter, type Listing } from '../model/listing.js';
import { DEFAULT_QUESTION, versionName } from '../model/names.js';
import { selectFacets, selectListing } from '../store/listing.js';
import { countInteractions, selectRevision, streamDocuments, type Revision } from '../store/revisions.js';
import { findVersion } from './detectors.js';
import type { Scope } from './scope.js';

export type { Revision };

export async function listInteractions(scope: Scope, filter: Filter): Promise<Listing> {
  const version = await findVersion(scope, filter.detector ?? DEFAULT_QUESTION);
  const { total, interactions } = await selectListing(scope.db, scope.project.id, version, filter);
  const pages = Math.ceil(total / PAGE_SIZE);
  return { detector: versionName(version), total, page: filter.page, pages, interactions };
}

export function totalInteractions({ db, project }: Scope): Promise<number> {
  return countInteractions(db, project.id);
}

export function listFacets({ db, project }: Scope): Promise<Facets> {
  return selectFacets(db, project.id);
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
): AsyncGenerator<string> {
  for await (const row of streamDocuments(db, project.id, allRevisions)) {
    const { number, merged, external_id: id } = row;
    const document = merged
      ? stringifyJson({ ...(parseJson(row.document) as JsonObject), id })
      : row.document;
    yield allRevisions ? `${document.slice(0, -1)},"saydo_revision":${number}}\n` : `${document}\n`;
  }
}
