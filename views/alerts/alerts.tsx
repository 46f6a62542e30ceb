import { count } from '../../server/core/text.js';
import {
  ALERT_TITLES,
  describeChange,
  describeSource,
  describeWindow,
  type AlertName,
  type AlertStatus,
  type AlertWindow,
  type Delivery,
} from '../../server/features/alerts/alert.js';
import type { AlertHistory } from '../../server/features/alerts/states.js';
import { Time } from '../shared/basics.js';
import { usePaths } from '../shared/layout-context.js';
import { withQuery, type Paths } from '../shared/paths.js';

/** One line for each alert that fires. Its latest window may be within the limit, if evidence is missing. */
export function AlertBanner({ statuses }: { statuses: AlertStatus[] }) {
  const paths = usePaths();
  return (
    <>
      {statuses.map(
        ({ detector, alert, state, window }) =>
          state === 'firing' && (
            <p class="notice bad">
              <b>
                The alert on {ALERT_TITLES[alert].toLowerCase()} is firing for {detector}.
              </b>{' '}
              {window && describeWindow(window)}{' '}
              <a href={withQuery(paths.at('alerts'), { detector })}>Open the alerts</a>
            </p>
          ),
      )}
    </>
  );
}

/** A link to the interactions in the window's time span that count towards the alert. */
export function casesOf(paths: Paths, { detector, from, to }: AlertWindow, alert: AlertName): string {
  const verdict = alert === 'unsupported_rate' ? 'unsupported' : 'insufficient_evidence';
  return paths.interactions({ detector, verdict, from, to: new Date(Date.parse(to) + 1).toISOString() });
}

const CHANGES = { firing: ['Fired', 'bad'], resolved: ['Resolved', 'good'], off: ['Off', ''] } as const;

export function HistoryList({ changes }: Pick<AlertHistory, 'changes'>) {
  const paths = usePaths();
  return (
    <ul class="list">
      {changes.map((change) => (
        <li>
          <div class="row spread">
            <span>
              <span class={`badge ${CHANGES[change.state][1]}`}>{CHANGES[change.state][0]}</span>{' '}
              {change.state === 'firing' ? (
                <a href={casesOf(paths, change.window, change.alert)}>{describeChange(change)}</a>
              ) : (
                describeChange(change)
              )}
            </span>
            <small>
              {change.window.detector} · <Time value={change.at} />
            </small>
          </div>
          <p class="muted text">
            {describeWindow(change.window)} {describeSource(change)}
          </p>
          {change.deliveries.map((delivery) => (
            <Sent {...delivery} />
          ))}
        </li>
      ))}
    </ul>
  );
}

function Sent({ host, state, attempts, problem }: Delivery) {
  const [lead, tone] = {
    delivered: ['Delivered to', 'muted'],
    pending: attempts ? ['Still trying', 'notice warn'] : ['Waiting to go to', 'muted'],
    failed: ['Not delivered to', 'notice bad'],
  }[state];
  return (
    <p class={`small text ${tone}`}>
      {lead} {host}
      {problem && `: ${problem}, after ${count(attempts, 'attempt')}`}.
    </p>
  );
}
