import type { Version } from '../../server/core/detector.js';
import { PAGE_SIZE } from '../../server/core/fields.js';
import { VERDICTS } from '../../server/core/result.js';
import { count, toWords } from '../../server/core/text.js';
import type { Coverage } from '../../server/features/detection/index.js';
import {
  filterSchema,
  type Facets,
  type Filter,
  type Listed,
  type PartialListing,
} from '../../server/features/interactions/filter.js';
import { RunState } from '../detection/live.js';
import {
  Badge,
  Empty,
  Field,
  Heading,
  Hidden,
  Options,
  Pager,
  refreshes,
  Table,
  Time,
  VersionField,
} from '../shared/basics.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { withQuery } from '../shared/paths.js';

const LABEL_NAMES: Partial<Record<string, string>> = {
  none: 'Not labelled',
  stale: 'Stale: evidence changed',
  other_problem: 'Has some other problem',
};

function Choice(props: {
  name: string;
  values: readonly string[];
  value?: string;
  words?: (value: string) => string;
}) {
  const { name, value, words = String } = props;
  const values = value && !props.values.includes(value) ? [value, ...props.values] : props.values;
  if (!values.length) return null;
  return (
    <Field label={toWords(name)}>
      <select name={name}>
        <Options
          choices={[['', 'Any'], ...values.map((choice) => [choice, words(choice)] as const)]}
          value={value}
        />
      </select>
    </Field>
  );
}

function Row({ row, detector, byLabel }: { row: Listed; detector: string; byLabel: boolean }) {
  const href = usePaths().interaction(row.id, { detector, revision: byLabel ? row.revision : undefined });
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
      <td>{row.verdict ? <Badge value={row.verdict} /> : <span class="muted">No result</span>}</td>
      <td class="muted">{row.score?.toFixed(2)}</td>
      <td class="nowrap">
        {row.disputed ? <span class="badge warn">Disputed</span> : row.label && <Badge value={row.label} />}
        {row.label_source === 'model' && <small> by a model</small>}
      </td>
      <td class="muted small">
        <Time value={row.occurred_at} />
      </td>
    </tr>
  );
}

/** The filters that have no field of their own, because links from the monitor set them. */
function describeNarrowing({ claim, claim_tool: tool, without, from, to }: Filter): string {
  const untooled = without === 'claim_tool';
  return [
    (claim || tool || untooled) && ` with ${!claim || claim === 'any' ? 'a' : `an ${claim}`} claim`,
    tool && ` about ${tool}`,
    without && (untooled ? ' about no tool' : `, without a ${without}`),
    from && `, from ${from}`,
    to && `, before ${to}`,
  ]
    .filter(Boolean)
    .join('');
}

interface ListProps {
  filter: Filter;
  listing: PartialListing;
  question: string;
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

export function InteractionsPage({ filter, listing, question, coverage, facets, versions }: ListProps) {
  const [paths, manages] = [usePaths(), useCan()('manage')];
  const { detector, total, page, more, searching } = listing;
  const { page: _page, detector: _detector, ...narrowing } = filter;
  const { threshold, claim, claim_tool, without, from, to } = filter;
  const filtered = Object.keys(narrowing).length > 0;
  const any = (total ?? listing.interactions.length) > 0;
  const labels = filterSchema.shape.label.unwrap().options;
  return (
    <Page title="Interactions" section="interactions">
      <Heading title="Interactions">
        <a class="button" href={paths.at('export', 'interactions.jsonl')}>
          Export interactions
        </a>
        <a class="button" href={withQuery(paths.at('export', 'labels.csv'), { question })}>
          Export labels
        </a>
      </Heading>
      <form id="filters" class="filters" role="search" {...refreshes('listing', paths.interactions())}>
        <Field label="Search">
          <input
            type="search"
            name="q"
            value={filter.q}
            maxlength={500}
            placeholder="Words, an id, an amount"
          />
        </Field>
        <Choice
          name="label"
          values={labels}
          value={filter.label}
          words={(value) => LABEL_NAMES[value] ?? toWords(value)}
        />
        <Choice name="verdict" values={VERDICTS} value={filter.verdict} words={toWords} />
        <VersionField label="Detector" name="detector" versions={versions} value={detector} />
        {(['tool', 'release', 'tenant'] as const).map((name) => (
          <Choice name={name} values={facets[name]} value={filter[name]} />
        ))}
        <Hidden values={{ threshold, claim, claim_tool, without, from, to }} />
        <button class="without-script">Apply</button>
      </form>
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
            {manages && any && (
              <>
                <button class="for-ticked primary" form="ticked">
                  Queue the ticked ones
                </button>
                <a class="button" href={withQuery(paths.at('new-queue'), { ...narrowing, detector })}>
                  Queue {filtered ? 'these' : 'all'}
                </a>
              </>
            )}
          </div>
          {coverage && coverage.judged < coverage.total && <RunState {...coverage} eager />}
        </div>
        {any ? (
          <form class="card flush" id="ticked" action={paths.at('new-queue')}>
            <Hidden values={{ ticked: 'yes', detector, verdict: filter.verdict, claim }} />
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
