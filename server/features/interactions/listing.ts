import type { Version } from '../../core/detector.js';
import { PAGE_SIZE } from '../../core/fields.js';
import { DEFAULT_QUESTION, versionName } from '../../core/names.js';
import type { Scope } from '../../platform/database/scope.js';
import { waitForReviewers } from '../../platform/review-priority.js';
import { findVersion } from '../detection/index.js';
import { isLarge, totalInteractions } from '../revisions/index.js';
import type { Facets, Filter, Listing, PartialListing } from './filter.js';
import { selectFacets } from './queries/facets.js';
import {
  countMatching,
  isByLabel,
  scanMatching,
  selectListed,
  selectMatching,
  type Match,
} from './queries/listing.js';

/** How long a search of a large project runs before the results so far are shown. */
const FIRST_PAGE_BUDGET_MS = 30;

type Found = Pick<PartialListing, 'total' | 'searching'> & {
  /** The matches on the page, plus the first match of the next page. */
  matches: Match[];
};

/** With `partial`, it skips the work that gets slower as the project grows. */
async function find(
  scope: Scope,
  version: Version,
  filter: Filter,
  partial: boolean,
  signal?: AbortSignal,
): Promise<Found> {
  const { page, detector: _, ...narrowing } = filter;
  const [{ db, project }, first] = [scope, (page - 1) * PAGE_SIZE];
  const wanted = { projectId: project.id, version, filter: narrowing };
  if (!filter.q && !isByLabel(filter)) {
    const matches = await selectMatching(db, wanted, PAGE_SIZE + 1, first);
    if (matches.length <= PAGE_SIZE && (matches.length || !first))
      return { matches, total: first + matches.length };
    if (Object.values(narrowing).every((value) => value === undefined))
      return { matches, total: await totalInteractions(scope) };
    return { matches, total: partial ? undefined : await countMatching(db, wanted) };
  }

  const [matches, deadline] = [[] as Match[], performance.now() + FIRST_PAGE_BUDGET_MS];
  let total = 0;
  for await (const { found, last } of scanMatching(db, wanted)) {
    for (const match of found) if (total++ >= first && matches.length <= PAGE_SIZE) matches.push(match);
    if (last) break;
    const full = matches.length > PAGE_SIZE;
    if (signal?.aborted || (partial && (full || performance.now() > deadline)))
      return { matches, searching: !full };
    await waitForReviewers();
  }
  return { matches, total };
}

/**
 * A page of the list. In a large project the total may be missing and a search may be unfinished, unless `whole` is
 * set. `signal` stops a search when its request is closed.
 */
export async function browseInteractions(
  scope: Scope,
  filter: Filter,
  { whole = false, signal }: { whole?: boolean; signal?: AbortSignal } = {},
): Promise<PartialListing> {
  const version = await findVersion(scope, filter.detector ?? DEFAULT_QUESTION);
  const partial = !whole && (await isLarge(scope));
  const { matches, ...extent } = await find(scope, version, filter, partial, signal);
  return {
    detector: versionName(version),
    page: filter.page,
    interactions: await selectListed(scope.db, version, filter, matches.slice(0, PAGE_SIZE)),
    more: matches.length > PAGE_SIZE,
    partial,
    ...extent,
  };
}

export async function listInteractions(scope: Scope, filter: Filter): Promise<Listing> {
  const {
    detector,
    total = 0,
    page,
    interactions,
  } = await browseInteractions(scope, filter, { whole: true });
  return { detector, total, page, pages: Math.ceil(total / PAGE_SIZE), interactions };
}

export function listFacets({ db, project }: Scope): Promise<Facets> {
  return selectFacets(db, project.id);
}
