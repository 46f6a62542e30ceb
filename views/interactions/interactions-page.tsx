import type { Version } from '../../server/core/detector.js';
import { PAGE_SIZE } from '../../server/core/fields.js';
import { count, describeScore } from '../../server/core/text.js';
import type { Coverage } from '../../server/features/detection/index.js';
import {
  narrows,
  type Facets,
  type Filter,
  type Listed,
  type PartialListing,
} from '../../server/features/interactions/filter.js';
import { OffNotice, RunState } from '../detection/live.js';
import { Badge, Empty, Heading, Hidden, Pager, Table, Time } from '../shared/basics.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { withQuery } from '../shared/paths.js';
import { FilterForm, Suggestions } from './filter-form.js';

function Row({
  row,
  detector,
  threshold,
  byLabel,
}: {
  row: Listed;
  detector: string;
  threshold?: number;
  byLabel: boolean;
}) {
  const href = usePaths().interaction(row.id, {
    detector,
    threshold,
    revision: byLabel ? row.revision : undefined,
  });
  return (
    <tr>
      {useCan()('manage') && (
        <td class="tick">
          <input type="checkbox" name="id" value={row.id} aria-label={`Tick ${row.id}`} />
        </td>
      )}
      <td class="wide">
        <a class="clip" href={href}>
          {row.summary || (row.erased ? 'Content erased' : row.id)}
        </a>
        <span class="muted small clip">{[row.id, row.tenant, row.release].filter(Boolean).join(' · ')}</span>
      </td>
      <td>
        {row.arriving ? (
          <span class="badge">Still arriving</span>
        ) : row.verdict ? (
          <Badge value={row.verdict} />
        ) : (
          <span class="muted">No result</span>
        )}
      </td>
      <td class="muted">{!row.arriving && row.score !== null && describeScore(row.score, 5)}</td>
      <td class="nowrap">
        {row.disputed ? <span class="badge warn">Disputed</span> : row.label && <Badge value={row.label} />}
        {row.label_source === 'model' && <small> by a model</small>}
        {row.stale && (
          <>
            {' '}
            <span class="badge warn" title="The evidence changed after this label was given">
              Stale
            </span>
          </>
        )}
      </td>
      <td class="muted small">
        <Time value={row.occurred_at} />
      </td>
    </tr>
  );
}

/** The filters that have no field of their own, because links from the monitor set them. */
function describeNarrowing({ claim, claim_tool: tool, without }: Filter): string {
  const untooled = without === 'claim_tool';
  return [
    (claim || tool || untooled) && ` with ${!claim || claim === 'any' ? 'a' : `an ${claim}`} claim`,
    tool && ` about ${tool}`,
    without && (untooled ? ' about no tool' : `, without a ${without}`),
  ]
    .filter(Boolean)
    .join('');
}

interface ListProps {
  filter: Filter;
  listing: PartialListing;
  version: Version;
  /** Absent while the listing is partial. */
  coverage?: Coverage;
  facets: Facets;
  versions: Version[];
}

/** Shows the number of matches. For a partial listing, it loads the whole one and fills in what was missing. */
function MatchCount({ filter, listing }: Pick<ListProps, 'filter' | 'listing'>) {
  const { total, searching, partial, page, interactions } = listing;
  const href = withQuery(usePaths().interactions(), { ...filter, whole: 'yes' });
  // If the rows are complete, only the count is replaced, so that ticked rows stay ticked.
  const region = searching ? '#listing' : '#tally';
  const loads = partial && {
    'hx-get': href,
    'hx-trigger': 'load',
    'hx-target': region,
    'hx-select': region,
    'hx-swap': 'outerHTML',
    'hx-sync': '#filters:replace',
  };
  const seen = count((page - 1) * PAGE_SIZE + interactions.length, 'interaction');
  if (total !== undefined) return <span {...loads}>{count(total, 'interaction')}</span>;
  return (
    <a href={href} {...loads}>
      {searching ? 'Searching older interactions…' : `More than ${seen}`}
    </a>
  );
}

const EXPORTS = { 'interactions.jsonl': 'interactions', 'labels.csv': 'labels', 'results.csv': 'results' };

export function InteractionsPage({ filter, listing, version, coverage, facets, versions }: ListProps) {
  const [paths, manages] = [usePaths(), useCan()('manage')];
  const { detector, total, page, more, searching } = listing;
  const { page: _page, ...narrowing } = filter;
  // Links name the version, so that they select these rows even after a promotion.
  const shown = { ...narrowing, detector };
  const { verdict, claim, claim_tool, without, threshold } = filter;
  const filtered = narrows(narrowing) || threshold !== undefined;
  const any = (total ?? listing.interactions.length) > 0;
  return (
    <Page title="Interactions" section="interactions">
      <Heading title="Interactions" />
      <FilterForm filter={shown} facets={facets} versions={versions} />
      <div id="listing" class="stack selection">
        <div id="tally" class="stack">
          <div class="row">
            <p class="muted outcome-of" role="status">
              <MatchCount filter={filter} listing={listing} />
              {describeNarrowing(filter)}
              {filter.threshold !== undefined && `, with verdicts at a threshold of ${filter.threshold}`}
              {filtered && (
                <>
                  {' '}
                  · <a href={paths.interactions()}>Clear filters</a>
                </>
              )}
            </p>
            {any &&
              Object.entries(EXPORTS).map(([file, name]) => (
                <a class="button" href={withQuery(paths.at('export', file), shown)}>
                  Export {name}
                </a>
              ))}
            {manages && any && (
              <>
                <button class="for-ticked primary" form="ticked">
                  Queue the ticked ones
                </button>
                <a class="button" href={withQuery(paths.at('new-queue'), shown)}>
                  Queue {filtered ? 'these' : 'all'}
                </a>
              </>
            )}
          </div>
          <OffNotice version={version} />
          {coverage && coverage.judged < coverage.total && <RunState {...coverage} eager />}
        </div>
        {any ? (
          <form class="card flush" id="ticked" action={paths.at('new-queue')}>
            <Hidden values={{ ticked: 'yes', detector, verdict, claim, claim_tool, without }} />
            <Table
              name="Interactions"
              head={[
                ...(manages ? [<span class="unseen">Ticked</span>] : []),
                'Interaction',
                'Verdict',
                'Score',
                'Label',
                'Time',
              ]}
            >
              {listing.interactions.map((row) => (
                <Row
                  row={row}
                  threshold={filter.threshold}
                  detector={detector}
                  byLabel={Boolean(filter.label) && filter.label !== 'none' && filter.label !== 'stale'}
                />
              ))}
            </Table>
          </form>
        ) : searching ? null : filtered ? (
          <Empty title="Nothing matches">
            <p>Try fewer words or filters.</p>
          </Empty>
        ) : (
          <Empty title="No interactions yet">
            <a class="button primary" href={paths.at('imports')}>
              Import your file
            </a>
          </Empty>
        )}
        <Suggestions facets={facets} />
        <Pager
          page={page}
          pages={total === undefined ? undefined : Math.ceil(total / PAGE_SIZE)}
          more={more}
          href={(next) => paths.interactions({ ...filter, page: next })}
        />
      </div>
    </Page>
  );
}
