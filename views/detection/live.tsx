import { isRemote, type Version } from '../../server/core/detector.js';
import { versionName } from '../../server/core/names.js';
import { count } from '../../server/core/text.js';
import { isCaughtUp, type Coverage } from '../../server/features/detection/coverage.js';
import type { LiveCause, LiveChange } from '../../server/features/detection/live-change.js';
import { Card, Table, Time } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { useCan, usePaths } from '../shared/layout-context.js';

/**
 * Shows how many interactions have a result from the version, and follows a background run. With `eager`, it
 * starts one, unless the detector is off.
 */
export function RunState(coverage: Coverage & { eager?: boolean }) {
  const { version, runnable, judged, total, running } = coverage;
  const eager = coverage.eager && !version.off;
  const [paths, manages] = [usePaths(), useCan()('manage')];
  const [run, cancel] = ['run', 'cancel'].map((verb) => paths.at('detectors', versionName(version), verb));
  const text = `Results on ${judged.toLocaleString('en')} of ${count(total, 'interaction')}.`;
  if (isRemote(version) && runnable && !running) {
    return (
      <p class="row">
        <span class="muted small">
          {text} {judged < total && `Not run on ${(total - judged).toLocaleString('en')}.`}
        </span>
        {manages && judged < total && (
          <a class="button" href={paths.calls(versionName(version))}>
            Run…
          </a>
        )}
      </p>
    );
  }
  if (!runnable || isCaughtUp(coverage) || !(running || manages)) {
    return (
      <p class="muted small">
        {text}{' '}
        {version.kind &&
          !runnable &&
          'It was made on older built-in logic and cannot run on new interactions. Save its rule again to rerun it.'}
      </p>
    );
  }
  // A run of this version alone is faster than waiting for the batches of all live versions.
  if (!running || (eager && manages && running === 'on new interactions')) {
    return (
      <Form
        class="row"
        action={run}
        hx-post={run}
        hx-swap="outerHTML"
        hx-trigger={eager ? 'load, submit' : 'submit'}
      >
        <span class="muted small">{text}</span>
        <button>Run on the rest</button>
      </Form>
    );
  }
  return (
    <div class="row" hx-get={run} hx-trigger="every 2s" hx-swap="outerHTML">
      <div class="progress">
        <span class="muted small">
          {text}{' '}
          {isRemote(version)
            ? `${coverage.requested.toLocaleString('en')} to go.`
            : 'Running in the background.'}
        </span>
        <progress
          aria-label="Interactions checked"
          value={judged}
          max={isRemote(version) ? judged + coverage.requested : total}
        />
      </div>
      {manages && running === 'on request' && (
        <Form action={cancel}>
          <button id={`cancel-${version.id}`}>Cancel</button>
        </Form>
      )}
    </div>
  );
}

export function OffNotice({ version }: { version: Version }) {
  const { name, off } = version;
  const href = usePaths().at('detectors', name);
  return off ? (
    <p class="notice warn">
      <a href={href}>{name}</a> is {isRemote(version) ? 'not live' : 'switched off'}, so it gives new
      interactions no verdict.
    </p>
  ) : null;
}

/** The badge of the live version, or the way to make this one live. */
export function LiveAction({ version, runnable }: Pick<Coverage, 'version' | 'runnable'>) {
  const [paths, can] = [usePaths(), useCan()];
  if (version.live) return <span class="badge good">Live</span>;
  return runnable && can('manage') ? (
    <a class="button" href={paths.at('detectors', versionName(version), 'live')}>
      Make live…
    </a>
  ) : null;
}

const CAUSES: Record<LiveCause, string> = {
  added: 'Live from the start',
  promoted: 'Promoted',
  'rolled back': 'Rolled back',
  upgraded: 'New built-in logic',
  'switched off': 'Switched off',
};

export interface LiveHistoryProps {
  changes: LiveChange[];
  /** What a roll back would make live. */
  before?: Version;
}

export function LiveHistory({ changes, before }: LiveHistoryProps) {
  const [paths, can] = [usePaths(), useCan()];
  if (changes.length < 2) return null;
  const back = before && can('manage') && (
    <a class="button" href={paths.at('detectors', versionName(before), 'live')}>
      Roll back to version {before.number}…
    </a>
  );
  return (
    <Card title="History of live versions" aside={back}>
      <Table name="Live versions" head={['Since', 'Version', 'Change', 'Figures at the time']}>
        {changes.toReversed().map((change) => (
          <tr>
            <td class="muted">
              <Time value={change.at} />
            </td>
            <th scope="row" class="nowrap">
              {versionName(change)}
            </th>
            <td class="nowrap">
              {CAUSES[change.cause]}
              {change.cause !== 'added' && change.actor && ` by ${change.actor}`}
            </td>
            <td class="wide">{change.note || '–'}</td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}
