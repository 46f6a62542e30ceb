import type { Version } from '../../server/core/detector.js';
import { PAGE_SIZE } from '../../server/core/fields.js';
import { count, percent } from '../../server/core/text.js';
import { describeTime } from '../../server/core/time.js';
import {
  ALERT_TITLES,
  ALERTS,
  asPercent,
  describeLimit,
  MAX_WINDOW,
  MIN_WINDOW,
  sharesOf,
  type AlertRule,
  type AlertStatus,
} from '../../server/features/alerts/alert.js';
import type { ClosedWindow } from '../../server/features/alerts/queries/windows.js';
import type { AlertHistory } from '../../server/features/alerts/states.js';
import { OffNotice } from '../detection/live.js';
import { Card, Field, Heading, Options, Pager, Problem, Table, Time } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { withQuery } from '../shared/paths.js';
import { Tabs } from '../shared/tabs.js';
import { AlertBanner, casesOf, HistoryList } from './alerts.js';

interface AlertsProps {
  version: Version;
  rule: AlertRule;
  detectors: { name: string; on: boolean }[];
  statuses: AlertStatus[];
  windows: ClosedWindow[];
  history: AlertHistory;
  page: number;
  /** Of the project's webhooks. */
  hosts: string[];
  problem?: string;
  typed?: Record<string, string>;
}

export function AlertsPage(props: AlertsProps) {
  const { version, rule, detectors, statuses, windows, history, page } = props;
  const detector = version.name;
  const path = usePaths().at('alerts');
  return (
    <Page title="Alerts" section="monitor">
      <Tabs current="alerts" />
      <Heading
        title="Alerts"
        about="An alert fires when a window of new interactions is past its limit by more than chance."
      >
        <form class="filters" action={path}>
          <Field label="Detector">
            <select name="detector">
              <Options
                choices={detectors.map(({ name, on }) => [name, on ? name : `${name} (off)`])}
                value={detector}
              />
            </select>
          </Field>
          <button>Show</button>
        </form>
      </Heading>
      <AlertBanner statuses={statuses.filter((status) => status.detector !== detector)} />
      <OffNotice version={version} />
      {rule.enabled && !version.off ? (
        <div class="grid two">
          {statuses.map((status) => status.detector === detector && <StatusTile {...status} rule={rule} />)}
        </div>
      ) : (
        <p class="notice">The alerts of {detector} are off.</p>
      )}
      <Card title="History">
        {history.total ? (
          <HistoryList {...history} />
        ) : (
          <p class="muted">No alert has fired in this project.</p>
        )}
        <Pager
          page={page}
          pages={Math.ceil(history.total / PAGE_SIZE)}
          href={(to) => withQuery(path, { detector, page: to })}
        />
      </Card>
      <div class="grid split">
        <Windows windows={windows} rule={rule} />
        <Settings {...props} />
      </div>
    </Page>
  );
}

const STATES = {
  firing: ['Firing', 'bad'],
  ok: ['OK', 'good'],
  unknown: ['Unknown', 'warn'],
  too_few: ['Too few yet', ''],
} as const;

function StatusTile({ alert, state, since, window, rule }: AlertStatus & { rule: AlertRule }) {
  // Only the coverage alert can keep the other one firing at a rate within its limit.
  const lowCoverage =
    state === 'unknown' ||
    (state === 'firing' &&
      alert === 'unsupported_rate' &&
      window &&
      sharesOf(window)[alert] <= window.rate_limit);
  const [word, tone] = STATES[state];
  const [verb, bound] =
    alert === 'unsupported_rate'
      ? ['Flagged', `Limit ${describeLimit(rule.rate_limit)}.`]
      : ['Decided', `Floor ${describeLimit(rule.coverage_floor)}.`];
  return (
    <Card title={ALERT_TITLES[alert]} aside={<span class={`badge ${tone}`}>{word}</span>}>
      {window && <p class="number">{percent(sharesOf(window)[alert])}</p>}
      <p class="muted">
        {window
          ? `${verb}, of the last ${count(window.interactions, 'interaction')} tested, up to ${describeTime(window.to)}.`
          : 'Waiting for a window to close.'}{' '}
        {bound}{' '}
        {since && (
          <>
            Firing since <Time value={since} />.
          </>
        )}
        {lowCoverage && ' Too much evidence is missing for a low rate to mean anything.'}
      </p>
    </Card>
  );
}

function Windows({ windows, rule }: Pick<AlertsProps, 'windows' | 'rule'>) {
  const paths = usePaths();
  return (
    <Card title="Latest windows">
      <p class="muted small">
        A window closes at {count(rule.window_size, 'interaction')} with a claim, or once it is an hour old
        and has {MIN_WINDOW}.{!windows.length && ' None has closed yet.'}
      </p>
      {windows.length > 0 && (
        <Table name="Windows" head={['Up to', 'Flagged', 'Decided', 'Interactions', 'Version']}>
          {windows.map(({ window }) => (
            <tr>
              <td class="muted">
                <Time value={window.to} />
              </td>
              {ALERTS.map((alert) => (
                <td>
                  <a href={casesOf(paths, window, alert)}>{percent(sharesOf(window)[alert])}</a>
                </td>
              ))}
              <td>{window.interactions.toLocaleString('en')}</td>
              <td class="nowrap">{window.detector}</td>
            </tr>
          ))}
        </Table>
      )}
    </Card>
  );
}

function Settings({ version: { name: detector }, rule, hosts, problem, typed }: AlertsProps) {
  const [paths, can] = [usePaths(), useCan()];
  const share = { type: 'number', min: 0.01, max: 99.99, step: 'any', required: true } as const;
  return (
    <div class="stack">
      {can('manage') && (
        <Card title={`Settings for ${detector}`}>
          <Form class="stack" action={withQuery(paths.at('alerts'), { detector })}>
            <Problem message={problem} />
            <label class="row">
              <input type="checkbox" name="enabled" checked={typed ? 'enabled' in typed : rule.enabled} />
              Alert on this detector
            </label>
            <Field label="Limit" hint="the most that may be flagged, in %">
              <input {...share} name="limit" value={typed?.limit ?? asPercent(rule.rate_limit)} />
            </Field>
            <Field label="Floor" hint="the least that must be decided, in %">
              <input {...share} name="floor" value={typed?.floor ?? asPercent(rule.coverage_floor)} />
            </Field>
            <Field label="Window" hint="a larger one detects smaller faults, but takes longer">
              <input
                type="number"
                name="window"
                min={MIN_WINDOW}
                max={MAX_WINDOW}
                required
                value={typed?.window ?? rule.window_size}
              />
            </Field>
            <div>
              <button class="primary">Save</button>
            </div>
          </Form>
        </Card>
      )}
      <Card title="Webhooks">
        {hosts.length ? (
          <p>Each change of state is sent to {hosts.join(', ')}.</p>
        ) : (
          <p class="muted">
            Alerts show only in Saydo. To send them to Slack or elsewhere, start the server with{' '}
            <code>SAYDO_WEBHOOKS</code> and <code>SAYDO_WEBHOOK_SECRET</code>.
          </p>
        )}
      </Card>
    </div>
  );
}
