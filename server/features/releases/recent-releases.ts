// The newest releases at a glance. It reads the day summaries, so it is quick enough for a project's first page.
import type { Version } from '../../core/detector.js';
import type { Scope } from '../../platform/database/scope.js';
import { difference, direction, shareOf } from '../../stats/difference.js';
import { isFailure } from '../../stats/sample.js';
import { byGroup, summarise, sumOf, type Tally } from '../detection/index.js';
import { selectReleases, type KnownRelease } from '../revisions/index.js';
import { asRows } from './figures/breakdowns.js';

const SHOWN = 4;

export interface RecentRelease extends KnownRelease, Tally {
  previous?: string;
  /** Its claims are flagged significantly more often than those of the previous release. */
  flaggedMore: boolean;
}

/** Newest first. Empty unless there are two. */
export async function recentReleases(scope: Scope, version: Version): Promise<RecentRelease[]> {
  const known = (await selectReleases(scope.db, scope.project.id)).slice(-SHOWN - 1).toReversed();
  if (known.length < 2) return [];
  const tallies = byGroup(await summarise(scope, {}).tallies(version, 'day'));
  const all = known.map((one) => {
    const tally = sumOf(tallies.filter(({ group }) => group === one.release));
    const rate = shareOf(asRows(tally.unsupported, tally.claims - tally.unsupported, null), isFailure);
    return { ...one, ...tally, rate };
  });
  return all.slice(0, SHOWN).map(({ rate, ...one }, index) => {
    const before = all[index + 1];
    const flaggedMore = Boolean(rate && before?.rate && direction(difference(before.rate, rate)) > 0);
    return { ...one, previous: before?.release, flaggedMore };
  });
}
