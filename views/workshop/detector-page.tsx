import { isRemote, type DiffLine } from '../../server/core/detector.js';
import { versionName } from '../../server/core/names.js';
import { count } from '../../server/core/text.js';
import type { Coverage, RemoteState } from '../../server/features/detection/index.js';
import { LiveAction, LiveHistory, RunState, type LiveHistoryProps } from '../detection/live.js';
import { Card, Heading, Time } from '../shared/basics.js';
import { Diff } from '../shared/diff.js';
import { Form } from '../shared/form.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { CallProblem } from './calls-page.js';

export function DetectorPage({
  name,
  history,
  live,
  state,
}: {
  name: string;
  history: (Coverage & { diff?: DiffLine[] })[];
  live: LiveHistoryProps;
  /** For a remote detector. */
  state?: RemoteState;
}) {
  const [paths, can] = [usePaths(), useCan()];
  return (
    <Page title={name} section="detectors">
      <Heading title={name} about={`${count(history.length, 'version')}, newest first`}>
        {history[0] && (
          <a class="button" href={paths.versions(history[0].version.question)}>
            Figures of all versions
          </a>
        )}
        {can('manage') && history.some(({ version }) => version.live) && (
          <Form action={paths.at('detectors', name, 'off')}>
            <button title="It keeps its results, and you can switch it on again">Switch off</button>
          </Form>
        )}
      </Heading>
      {history[0]?.version.off && (
        <p class="notice warn">
          {name} is {live.changes.length ? 'switched off' : 'not live'}. It runs on nothing new, and is not
          part of the inbox, the trust score, the metrics or the alerts. To switch it on, make a version live.
        </p>
      )}
      {state && <CallProblem state={state} />}
      <LiveHistory {...live} />
      {history.map(({ diff, ...coverage }, index) => {
        const { version } = coverage;
        const [own, previous] = [versionName(version), history[index + 1]?.version];
        const actions = (
          <div class="row">
            <a class="button" href={paths.evaluate(own)}>
              Evaluate
            </a>
            {previous && (
              <a class="button" href={paths.compare(versionName(previous), own)}>
                Compare with version {previous.number}
              </a>
            )}
            <LiveAction {...coverage} />
            {version.source && (
              <a class={index ? 'button' : 'button primary'} href={paths.edit(own)}>
                {index ? 'Edit from here' : 'Edit'}
              </a>
            )}
          </div>
        );
        return (
          <Card title={own} aside={actions}>
            {version.description && <p>{version.description}</p>}
            <p class="muted small">
              <Time value={version.createdAt} /> ·{' '}
              {isRemote(version)
                ? 'calls a service'
                : version.kind
                  ? `built-in logic revision ${version.logicRevision}`
                  : 'outside detector'}{' '}
              · <code title={version.hash}>{version.hash.slice(0, 12)}</code>
            </p>
            <RunState {...coverage} />
            {diff ? (
              <Diff lines={diff} context={isRemote(version) ? 4 : undefined} />
            ) : (
              version.source && <pre class="code">{version.source}</pre>
            )}
          </Card>
        );
      })}
    </Page>
  );
}
