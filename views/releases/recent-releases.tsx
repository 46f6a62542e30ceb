import { count, roughly } from '../../server/core/text.js';
import type { RecentRelease } from '../../server/features/releases/index.js';
import { Card } from '../shared/basics.js';
import { usePaths } from '../shared/layout-context.js';

export function RecentReleases({ releases }: { releases: RecentRelease[] }) {
  const paths = usePaths();
  return releases.length ? (
    <Card title="Newest releases" aside={<a href={paths.at('releases')}>Compare any two</a>}>
      <ul class="list">
        {releases.map(({ release, previous, claims, unsupported, undecided, flaggedMore }) => (
          <li>
            <div class="row spread">
              <div class="recent-release">
                <b>{release}</b> {flaggedMore && <span class="badge bad">Flagged more</span>}
                <p class="muted small">
                  {claims
                    ? `${unsupported.toLocaleString('en')} of ${count(claims, 'claim')} flagged (${roughly(unsupported / claims)})`
                    : 'No claims'}
                  {undecided > 0 && `, ${undecided.toLocaleString('en')} without enough evidence`}
                </p>
              </div>
              {previous && (
                <a
                  class="button"
                  href={paths.releases(previous, release)}
                  aria-label={`Compare ${release} with ${previous}`}
                >
                  Compare
                </a>
              )}
            </div>
          </li>
        ))}
      </ul>
    </Card>
  ) : null;
}
