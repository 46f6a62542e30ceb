import { PAGE_SIZE } from '../../core/fields.js';
import { versionName } from '../../core/names.js';
import type { Scope } from '../../platform/database/scope.js';
import { waitForReviewers } from '../../platform/review-priority.js';
import { isLarge, totalInteractions } from '../revisions/index.js';
import {
  FACETS,
  isByLabel,
  narrows,
  type Facets,
  type Filter,
  type Listing,
  type Narrowing,
  type PartialListing,
} from './filter.js';
import { selectFacetValues } from './queries/facets.js';
import {
  countMatching,
  scanMatching,
  selectListed,
  selectMatching,
  type ListQuery,
  type Match,
} from './queries/listing.js';
import { toListQuery } from './selection.js';

/** How long a search of a large project runs before the results so far are shown. */
const FIRST_PAGE_BUDGET_MS = 30;
const MENU_LENGTH = 300;

type Found = Pick<PartialListing, 'total' | 'searching'> & {
  /** The matches on the page, plus the first match of the next page. */
  matches: Match[];
};

/** With `partial`, it skips the work that gets slower as the project grows. */
async function find(
  scope: Scope,
  wanted: ListQuery,
  page: number,
  partial: boolean,
  signal?: AbortSignal,
): Promise<Found> {
  const [{ db }, { filter }, first] = [scope, wanted, (page - 1) * PAGE_SIZE];
  if (!filter.q && !isByLabel(filter)) {
    const matches = await selectMatching(db, wanted, PAGE_SIZE + 1, first);
    if (matches.length <= PAGE_SIZE && (matches.length || !first))
      return { matches, total: first + matches.length };
    if (!narrows(filter)) return { matches, total: await totalInteractions(scope) };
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
  { page, ...filter }: Filter,
  { whole = false, signal }: { whole?: boolean; signal?: AbortSignal } = {},
): Promise<PartialListing> {
  const wanted = await toListQuery(scope, filter);
  const partial = !whole && (await isLarge(scope));
  const { matches, ...extent } = await find(scope, wanted, page, partial, signal);
  return {
    detector: versionName(wanted.version),
    page,
    interactions: await selectListed(scope.db, wanted, matches.slice(0, PAGE_SIZE)),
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

/** The values to choose from. Of a facet with too many for a menu, those that follow what is typed in the filter. */
export async function listFacets({ db, project }: Scope, filter: Narrowing = {}): Promise<Facets> {
  const facets = [];
  for (const facet of FACETS) {
    const from = (first: string) => selectFacetValues(db, project.id, facet, first, MENU_LENGTH + 1);
    const [values, typed] = [await from(''), filter[facet]];
    const complete = values.length <= MENU_LENGTH;
    facets.push([facet, { values: complete || !typed ? values : await from(typed), complete }]);
  }
  return Object.fromEntries(facets) as Facets;
}
