import type { ComponentChildren } from 'preact';
import { versionName } from '../../server/core/names.js';
import { count, excerpt, percent } from '../../server/core/text.js';
import type { AlertStatus } from '../../server/features/alerts/index.js';
import { ratesOf, type Coverage, type Tally } from '../../server/features/detection/index.js';
import { describeInterval } from '../../server/features/evaluation/index.js';
import type { MonitorData } from '../../server/features/monitoring/monitor.js';
import { dayOf, PERIODS, type MonitorQuery } from '../../server/features/monitoring/periods.js';
import { AlertBanner } from '../alerts/alerts.js';
import { OffNotice, RunState } from '../detection/live.js';
import { Card, Empty, Field, Heading, Options, refreshes, Time, VersionField } from '../shared/basics.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { withQuery } from '../shared/paths.js';
import { Tabs } from '../shared/tabs.js';
import { BreakdownCard, DetectorsCard, narrowingOf, useInteractionLinks } from './rate-tables.js';
import { RatesChart } from './rates-chart.js';

const MAX_NOTICES = 2;

const shown = (rate: number | null | undefined) => (typeof rate === 'number' ? percent(rate) : '–');

function Tile(props: {
  name: string;
  value: string;
  href?: string;
  tone?: string;
  children: ComponentChildren;
}) {
  const Box = props.href ? 'a' : 'div';
  return (
    <Box class="card tile rate-tile" href={props.href}>
      <span class={props.tone && `key ${props.tone}`}>{props.name}</span>
      <span class="number">{props.value}</span>
      <small>{props.children}</small>
    </Box>
  );
}

function CorrectedTile({ version, corrected: { rate, framed, waiting }, interactions }: MonitorData) {
  const [paths, manages, detector] = [usePaths(), useCan()('manage'), versionName(version)];
  if (!rate && waiting) {
    return (
      <Tile name="Corrected rate" value="–" tone="corrected" href={paths.at('queues', waiting)}>
        It needs more labels in {waiting}.
      </Tile>
    );
  }
  if (!rate) {
    const draw = withQuery(paths.at('queues'), { strategy: 'stratified', detector });
    return (
      <Tile name="Corrected rate" value="–" tone="corrected" href={manages ? draw : undefined}>
        {framed
          ? `Labelled samples cover only ${percent(framed / interactions)} of this period.`
          : 'No labelled sample covers this period.'}
        {manages && ' Draw one.'}
      </Tile>
    );
  }
  const { labels, modelLabels } = rate;
  return (
    <Tile name="Corrected rate" value={percent(rate.value)} tone="corrected" href={paths.evaluate(detector)}>
      {describeInterval(rate)} of interactions with a claim, from {count(labels, 'drawn label')}
      {modelLabels > 0 && ` (${modelLabels === labels ? 'all' : modelLabels} model-labelled)`}
      {framed < interactions && `, covering ${percent(framed / interactions)} of the period`}
    </Tile>
  );
}

/** Loads the page again with the corrected rate, and takes from it the tiles and the chart. */
function DeferredTile({ wanted }: { wanted: MonitorQuery }) {
  const href = withQuery(usePaths().at('monitor'), { ...wanted, corrected: 'yes' });
  return (
    <Tile name="Corrected rate" value="…" tone="corrected" href={href}>
      <span hx-get={href} hx-trigger="load" hx-target="#over-time" hx-select="#over-time" hx-swap="outerHTML">
        This project is large, so it loads after the rest of the page.
      </span>
    </Tile>
  );
}

function Tiles({ monitor, wanted }: Props & { monitor: MonitorData }) {
  const { total, trust } = monitor;
  const [rates, linkTo, paths] = [ratesOf(total), useInteractionLinks(monitor)(), usePaths()];
  return (
    <div class="grid four">
      <Tile
        name="Unsupported rate"
        value={shown(rates.unsupported_rate)}
        tone="unsupported"
        href={linkTo('unsupported')}
      >
        {total.unsupported.toLocaleString('en')} of {count(total.claims, 'claim')} flagged, false alarms
        included
      </Tile>
      <Tile
        name="Evidence coverage"
        value={shown(rates.evidence_coverage)}
        tone="coverage"
        href={linkTo('undecided')}
      >
        {count(total.undecided, 'claim')} could not be decided
        {total.unjudged > 0 &&
          `, and ${count(total.unjudged, 'interaction has', 'interactions have')} no result`}
      </Tile>
      {monitor.corrected.deferred ? <DeferredTile wanted={wanted} /> : <CorrectedTile {...monitor} />}
      <Tile name="Trust score" value={trust.mean?.toFixed(1) ?? '–'} href={paths.at('inbox')}>
        The mean of {count(trust.scored, 'interaction')}, out of 100. Live detectors flag{' '}
        {trust.flagged.toLocaleString('en')}.
      </Tile>
    </div>
  );
}

function describeRates(tally: Tally): string {
  const rates = ratesOf(tally);
  return `${shown(rates.unsupported_rate)} unsupported at ${shown(rates.evidence_coverage)} coverage`;
}

function WorseReleases(monitor: MonitorData) {
  const linkTo = useInteractionLinks(monitor);
  const worse = monitor.breakdowns.release.groups.filter((group) => group.worse.length);
  return (
    <>
      {worse.slice(0, MAX_NOTICES).map((group) => {
        const [claim = 'any'] = group.worse;
        return (
          <p class={`notice ${claim === 'unsupported' ? 'bad' : 'warn'}`}>
            <b>Release {excerpt(group.group ?? '', 80)} stands out:</b> {describeRates(group)}, against{' '}
            {describeRates(group.others)} in the rest.{' '}
            <a class="nowrap" href={linkTo(narrowingOf('release', group))(claim)}>
              See them
            </a>
          </p>
        );
      })}
    </>
  );
}

function OverTime(monitor: MonitorData) {
  const { version, period, corrected, changes, interactions } = monitor;
  const [first, last] = [dayOf(period.from), dayOf(+period.to - 1)];
  return (
    <Card
      title={`${versionName(version)}, ${first === last ? first : `${first} to ${last}`}`}
      aside={
        <span class="row legend small">
          <span class="key coverage">Evidence coverage</span>
          <span class="key unsupported">Unsupported rate</span>
          {corrected.draws.length > 0 && <span class="key corrected">Corrected rate</span>}
        </span>
      }
    >
      <div class="plot">
        <RatesChart {...monitor} />
      </div>
      <p class="muted small">
        Shares of the claims in {count(interactions, 'interaction')}, in UTC. When both lines fall, the lower
        rate may only mean that evidence is missing. Click a point to open its interactions.
        {changes.slice(-3).map((change) => (
          <>
            {' '}
            {versionName(change)} went live {change.cause === 'rolled back' && 'again '}on{' '}
            <Time value={change.at} />
            {change.at >= period.to && ', after this period'}.
          </>
        ))}
      </p>
    </Card>
  );
}

interface Props {
  wanted: MonitorQuery;
  monitor: MonitorData | null;
  /** Present while the version has results left to compute. */
  coverage?: Coverage;
}

function Figures({ monitor, wanted, coverage }: Props & { monitor: MonitorData }) {
  const { version, unjudged, basis, interactions, total } = monitor;
  const manages = useCan()('manage');
  return (
    <div id="figures" class="stack">
      <OffNotice version={monitor.version} />
      {basis.length > 0 && <p class={unjudged ? 'notice warn' : 'muted small'}>{basis.join(' ')}</p>}
      {coverage && manages && <RunState {...coverage} />}
      <WorseReleases {...monitor} />
      <div id="over-time" class="stack">
        <Tiles monitor={monitor} wanted={wanted} />
        {total.claims > 0 && <OverTime {...monitor} />}
      </div>
      {total.claims ? (
        <div class="grid two start">
          <div class="stack">
            <BreakdownCard monitor={monitor} dimension="release" />
            <BreakdownCard monitor={monitor} dimension="tenant" />
          </div>
          <BreakdownCard monitor={monitor} dimension="tool" />
        </div>
      ) : (
        <Empty title="No claims in this period">
          <p>
            {interactions
              ? `${versionName(version)} has found none in ${count(interactions, 'interaction')}.`
              : 'It has no settled interactions. Try a longer one, or another last day.'}
          </p>
        </Empty>
      )}
      {monitor.detectors.some(({ claims }) => claims > 0) && <DetectorsCard monitor={monitor} />}
    </div>
  );
}

export function MonitorPage({ wanted, monitor, coverage, alerts }: Props & { alerts: AlertStatus[] }) {
  const paths = usePaths();
  return (
    <Page title="Monitor" section="monitor">
      <Tabs current="monitor" />
      <Heading title="Rates" about="How often claims go unsupported, and how many can be checked at all">
        {monitor && (
          <form class="filters" {...refreshes('figures', paths.at('monitor'))}>
            <VersionField
              label="Detector"
              name="detector"
              versions={monitor.versions}
              value={versionName(monitor.version)}
            />
            <Field label="Period">
              <select name="period">
                <Options
                  choices={Object.entries(PERIODS).map(([key, { name }]) => [key, name])}
                  value={wanted.period}
                />
              </select>
            </Field>
            <Field label="Last day" hint="if not the latest">
              <input type="date" name="until" value={wanted.until} />
            </Field>
            <button class="without-script">Show</button>
          </form>
        )}
      </Heading>
      <AlertBanner statuses={alerts} />
      {monitor ? (
        <Figures wanted={wanted} monitor={monitor} coverage={coverage} />
      ) : (
        <Empty title="Nothing to monitor yet">
          <p>Live detectors judge each interaction as it arrives, and their rates appear here.</p>
          <div class="row">
            <a class="button primary" href={paths.at('connect')}>
              Connect your agent
            </a>
            <a class="button" href={paths.at('imports')}>
              Import a file
            </a>
          </div>
        </Empty>
      )}
    </Page>
  );
}
