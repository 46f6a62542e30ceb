import type { ComponentChildren } from 'preact';
import { versionName } from '../../server/core/names.js';
import { count, percent, toWords } from '../../server/core/text.js';
import { ratesOf, type Tally } from '../../server/features/detection/index.js';
import type { Group, MonitorData } from '../../server/features/monitoring/monitor.js';
import { shortTime } from '../../server/features/monitoring/periods.js';
import { Card, Table } from '../shared/basics.js';
import { useLayout, usePaths } from '../shared/layout-context.js';
import { withQuery } from '../shared/paths.js';

type Dimension = keyof MonitorData['breakdowns'];
type ClaimLink = (claim: 'any' | 'unsupported' | 'undecided') => string;

/** Makes links to the interactions behind a figure of the period. */
export function useInteractionLinks({ version, period }: Pick<MonitorData, 'version' | 'period'>) {
  const paths = usePaths();
  const common = { detector: versionName(version), from: shortTime(period.from), to: shortTime(period.to) };
  return (narrowing: Record<string, string> = {}): ClaimLink =>
    (claim) =>
      paths.interactions({ ...common, ...narrowing, claim });
}

export function narrowingOf(dimension: Dimension, { group }: Group): Record<string, string> {
  const field = dimension === 'tool' ? 'claim_tool' : dimension;
  return group === null ? { without: field } : { [field]: group };
}

/** All claims as one bar: the unsupported from the left, and the undecided from the right. */
function ClaimsBar({ claims, unsupported, undecided }: Tally) {
  const width = (part: number) => `${((100 * part) / claims).toFixed(2)}%`;
  return (
    <svg class="claims-bar" width="100%" height="6" aria-hidden="true">
      <rect class="unsupported" width={width(unsupported)} height="6" />
      <rect class="undecided" x={width(claims - undecided)} width={width(undecided)} height="6" />
    </svg>
  );
}

function RateCells({
  tally,
  linkTo,
  worse = [],
}: {
  tally: Tally;
  linkTo: ClaimLink;
  worse?: Group['worse'];
}) {
  const { unsupported_rate, evidence_coverage } = ratesOf(tally);
  const cell = (claim: Group['worse'][number], rate: number | null) => {
    const text = rate === null ? '–' : percent(rate);
    const marked = worse.includes(claim);
    return (
      <td>
        {tally[claim] ? (
          <a class={marked ? 'badge bad' : undefined} href={linkTo(claim)}>
            {text}
            {marked && <span class="unseen">, clearly worse than the others</span>}
          </a>
        ) : (
          <span class="muted">{text}</span>
        )}
      </td>
    );
  };
  return (
    <>
      <td>
        <a href={linkTo('any')}>{tally.claims.toLocaleString('en')}</a>
      </td>
      {cell('unsupported', unsupported_rate)}
      {cell('undecided', evidence_coverage)}
    </>
  );
}

const RATE_HEADS = ['Unsupported', 'Coverage'];

function RateTable(props: { name: string; head: string[]; children: ComponentChildren }) {
  return (
    <div class="rate-table">
      <Table {...props} />
    </div>
  );
}

export function BreakdownCard({ monitor, dimension }: { monitor: MonitorData; dimension: Dimension }) {
  const { groups, more } = monitor.breakdowns[dimension];
  const { project } = useLayout();
  const linkTo = useInteractionLinks(monitor);
  return (
    <Card
      title={`By ${dimension}`}
      aside={
        <span class="row legend small muted" aria-hidden="true">
          <span class="key unsupported">Unsupported</span>
          <span class="key undecided">Undecided</span>
        </span>
      }
    >
      <RateTable name={`Rates by ${dimension}`} head={[toWords(dimension), 'Claims', ...RATE_HEADS]}>
        {groups.map((group) => (
          <tr>
            <th scope="row">
              <span class={group.group === null ? 'clip muted' : 'clip'} title={group.group ?? undefined}>
                {group.group ?? `No ${dimension}`}
              </span>
              <ClaimsBar {...group} />
            </th>
            <RateCells tally={group} linkTo={linkTo(narrowingOf(dimension, group))} worse={group.worse} />
          </tr>
        ))}
      </RateTable>
      {more > 0 && (
        <p class="muted small">
          And {count(more, dimension)} with fewer unsupported or undecided claims.{' '}
          <code>{`saydo rates ${versionName(monitor.version)} --by ${dimension} --project ${project}`}</code>{' '}
          lists all.
        </p>
      )}
    </Card>
  );
}

export function DetectorsCard({ monitor }: { monitor: MonitorData }) {
  const [paths, linkTo] = [usePaths(), useInteractionLinks(monitor)];
  const { detectors, interactions } = monitor;
  const busy = detectors.filter(({ claims }) => claims > 0).sort((a, b) => b.flagged - a.flagged);
  const idle = detectors.filter(({ claims, judged }) => !claims && judged);
  const behind = detectors.filter(({ judged }) => judged < interactions);
  return (
    <Card title="Live detectors" aside={<a href={paths.at('inbox')}>Inbox</a>}>
      <RateTable name="Live detectors" head={['Detector', 'Flagged', 'Things judged', ...RATE_HEADS]}>
        {busy.map((row) => (
          <tr>
            <th scope="row">
              <span class="clip" title={row.version.description}>
                {versionName(row.version)} <small>{row.version.severity}</small>
              </span>
            </th>
            <td>
              {row.flagged ? (
                <a href={withQuery(paths.at('inbox'), { detector: row.version.name })}>
                  {row.flagged.toLocaleString('en')}
                </a>
              ) : (
                <span class="muted">0</span>
              )}
            </td>
            <RateCells tally={row} linkTo={linkTo({ detector: versionName(row.version) })} />
          </tr>
        ))}
      </RateTable>
      {idle.length > 0 && (
        <p class="muted small">Nothing to judge: {idle.map(({ version }) => version.name).join(', ')}.</p>
      )}
      {behind.length > 0 && (
        <p class="muted small">
          {count(behind.length, 'detector has', 'detectors have')} no result for some of these interactions,
          so the trust score may be too high.
        </p>
      )}
    </Card>
  );
}
