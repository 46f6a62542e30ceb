// What the live detectors could not decide. Nobody closes an item: it disappears when its evidence arrives.
import { versionName } from '../../core/names.js';
import type { Scope } from '../../platform/database/scope.js';
import { liveVersions, selectResults } from '../detection/index.js';
import { FINDINGS_PER_PAGE, GROUPS_PER_PAGE, type GapGroup } from './inbox-filter.js';
import { selectGapGroups, selectGapItems } from './queries/gaps.js';

export async function listGaps(scope: Scope, page = 1) {
  const ids = (await liveVersions(scope)).map(({ id }) => id);
  const groups = await selectGapGroups(scope.db, ids, page);
  return { groups, page, pages: Math.ceil((groups[0]?.groups ?? 0) / GROUPS_PER_PAGE) };
}

export async function listGapItems(scope: Scope, group: GapGroup) {
  const live = await liveVersions(scope);
  const names = new Map(live.map((version) => [version.id, versionName(version)]));
  const items = [];
  for (const row of await selectGapItems(scope.db, [...names.keys()], group)) {
    const result = (await selectResults(scope.db, row.revision_id, [row.version_id])).get(row.version_id);
    items.push({ ...row, detector: names.get(row.version_id), finding: result?.findings[row.position] });
  }
  const total = items[0]?.total ?? 0;
  return { items, total, pages: Math.ceil(total / FINDINGS_PER_PAGE) };
}

export type Gaps = Awaited<ReturnType<typeof listGaps>>;
export type GapItems = Awaited<ReturnType<typeof listGapItems>>;
