import { isRemote, type DiffLine, type Version } from '../../server/core/detector.js';
import { DEFAULT_QUESTION, versionName } from '../../server/core/names.js';
import { count } from '../../server/core/text.js';
import type { Coverage, RemoteState } from '../../server/features/detection/index.js';
import { estimateOf, FIGURES, headlineOf, type Evaluation } from '../../server/features/evaluation/index.js';
import { LiveAction, LiveHistory, RunState, type LiveHistoryProps } from '../detection/live.js';
import { FigureCells } from '../evaluation/figure-cells.js';
import { Card, Heading, Table, Time } from '../shared/basics.js';
import { Diff } from '../shared/diff.js';
import { Form } from '../shared/form.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { withQuery } from '../shared/paths.js';
import { CallProblem } from './calls-page.js';

export interface ListedDetector {
  /** The live version, if there is one. */
  version: Version;
  newest: Version;
  /** Absent if the detector is off. */
  evaluation?: Evaluation;
}

function DetectorRow({ version, newest, evaluation }: ListedDetector) {
  const [paths, detector] = [usePaths(), versionName(version)];
  return (
    <tr>
      <td class="wide">
        <a href={paths.at('detectors', version.name)}>{version.name}</a>
        <small class="below">{version.description}</small>
      </td>
      <td class="nowrap">
        Version {version.number}{' '}
        {version.live ? (
          <span class="badge good">Live</span>
        ) : (
          <span class="badge">{isRemote(version) ? 'Not live' : version.off ? 'Off' : 'Outside'}</span>
        )}
        {evaluation && evaluation.labelled.n > 0 && (
          <small class="below">
            {estimateOf(evaluation) ? 'on all traffic' : `on ${count(evaluation.labelled.n, 'label')}`}
          </small>
        )}
        {Boolean(evaluation?.not_run?.labelled) && (
          <small class="below">
            <a href={paths.calls(detector)}>
              Not run on {count(evaluation?.not_run?.labelled ?? 0, 'label')}
            </a>
          </small>
        )}
        {newest !== version && (
          <small class="below">
            <a href={paths.compare(detector, versionName(newest))}>Version {newest.number}</a> is not live
          </small>
        )}
      </td>
      {evaluation ? <FigureCells block={headlineOf(evaluation)} /> : <td colspan={FIGURES.length} />}
      <td class="nowrap">
        <a class="button" href={paths.interactions({ detector, verdict: 'unsupported' })}>
          Flags
        </a>{' '}
        <a class="button" href={paths.evaluate(detector)}>
          Evaluate
        </a>{' '}
        {newest.source && (
          <a class="button" href={paths.edit(versionName(newest))}>
            Edit
          </a>
        )}
      </td>
    </tr>
  );
}

export function DetectorsPage({ detectors }: { detectors: ListedDetector[] }) {
  const paths = usePaths();
  return (
    <Page title="Detectors" section="detectors">
      <Heading
        title="Detectors"
        about="Saving an edit makes a new version, and every version keeps its results."
      >
        <a class="button" href={paths.versions(DEFAULT_QUESTION)}>
          All versions
        </a>
        <a class="button" href={paths.at('imports')}>
          Import outside results
        </a>
        <a class="button" href={withQuery(paths.at('rule'), { kind: 'llm' })}>
          New LLM judge
        </a>
        <a class="button primary" href={paths.at('rule')}>
          New detector
        </a>
      </Heading>
      <div class="card flush">
        <Table name="Detectors" head={['Detector', 'Version', ...FIGURES.map(({ name }) => name), 'Actions']}>
          {detectors.map((detector) => (
            <DetectorRow {...detector} />
          ))}
        </Table>
      </div>
    </Page>
  );
}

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
