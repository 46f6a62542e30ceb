import { isRemote, type Version } from '../../server/core/detector.js';
import { DEFAULT_QUESTION, versionName } from '../../server/core/names.js';
import type { Verdict } from '../../server/core/result.js';
import { count, percent } from '../../server/core/text.js';
import type { Coverage } from '../../server/features/detection/index.js';
import { estimateOf, FIGURES, headlineOf, type Evaluation } from '../../server/features/evaluation/index.js';
import { FigureCells } from '../evaluation/figure-cells.js';
import { Card, Heading, Table } from '../shared/basics.js';
import { usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { withQuery } from '../shared/paths.js';

export interface ListedDetector {
  /** The live version, if there is one. */
  version: Version;
  newest: Version;
  /** The rest is absent if the detector is off. */
  evaluation?: Evaluation;
  coverage?: Coverage;
  verdicts?: Record<Verdict, number>;
}

const flagsOf = ({ verdicts }: ListedDetector) => verdicts?.unsupported ?? 0;
const totalOf = ({ verdicts }: ListedDetector) =>
  Object.values(verdicts ?? {}).reduce((sum, n) => sum + n, 0);
const isMain = ({ version }: ListedDetector) => version.name === DEFAULT_QUESTION;

/** A live built-in that has found nothing to judge, and that nobody has given labels. */
function isIdle(detector: ListedDetector): boolean {
  const { version, coverage, verdicts, evaluation } = detector;
  if (!version.live || version.name !== version.kind || isMain(detector) || evaluation?.labelled.n)
    return false;
  return verdicts?.no_claim === totalOf(detector) && (totalOf(detector) > 0 || coverage?.total === 0);
}

function Flagged({ detector }: { detector: ListedDetector }) {
  const [flags, total] = [flagsOf(detector), totalOf(detector)];
  if (!total)
    return (
      <td class="muted nowrap" data-flagged>
        {detector.coverage?.total ? 'Not run yet' : '–'}
      </td>
    );
  return (
    <td class="nowrap" data-flagged>
      <b>{flags.toLocaleString('en')}</b> <span class="muted">of {total.toLocaleString('en')}</span>
      {flags > 0 && <small class="below">{percent(flags / total)}</small>}
    </td>
  );
}

function DetectorRow(listed: ListedDetector) {
  const { version, newest, evaluation } = listed;
  const [paths, detector] = [usePaths(), versionName(version)];
  return (
    <tr>
      <td class="wide">
        <a href={paths.at('detectors', version.name)}>{version.name}</a>
        <small class="below">{version.description}</small>
      </td>
      <Flagged detector={listed} />
      <td class="nowrap version">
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
      {evaluation?.labelled.n ? (
        <FigureCells block={headlineOf(evaluation)} />
      ) : (
        <td class="muted small" colspan={FIGURES.length}>
          {evaluation && !evaluation.not_run?.labelled && 'No labels yet'}
        </td>
      )}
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

function DetectorTable({ name, detectors }: { name: string; detectors: ListedDetector[] }) {
  return (
    <Table
      name={name}
      head={['Detector', 'Flagged', 'Version', ...FIGURES.map((figure) => figure.name), 'Actions']}
    >
      {detectors.map((detector) => (
        <DetectorRow {...detector} />
      ))}
    </Table>
  );
}

function describeLive(live: ListedDetector[]): string {
  const [first] = live;
  if (!first) return 'No detector is live, so new interactions are not checked.';
  const opening = `${count(live.length, 'detector is', 'detectors are')} live.`;
  if (!first.coverage?.total) return `${opening} There are no interactions to check yet.`;
  if (!totalOf(first)) return opening;
  const others = live.slice(1).filter(flagsOf).length;
  const rest = others ? `, and ${count(others, 'other detector has', 'other detectors have')} flags too` : '';
  return `${opening} ${first.version.name} flags ${flagsOf(first).toLocaleString('en')} of ${count(totalOf(first), 'interaction')}${rest}.`;
}

export function DetectorsPage({ detectors }: { detectors: ListedDetector[] }) {
  const paths = usePaths();
  const ordered = detectors.toSorted(
    (a, b) => Number(isMain(b)) - Number(isMain(a)) || flagsOf(b) - flagsOf(a),
  );
  const live = ordered.filter(({ version }) => version.live);
  const [busy, idle] = [live.filter((one) => !isIdle(one)), live.filter(isIdle)];
  const others = ordered.filter(({ version }) => !version.live);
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
      <section class="card detectors">
        <p class="lead">{describeLive(live)}</p>
        {busy.length > 0 && <DetectorTable name="Live detectors" detectors={busy} />}
      </section>
      {others.length > 0 && (
        <Card title="Not live">
          <div class="detectors">
            <DetectorTable name="Detectors that are not live" detectors={others} />
          </div>
        </Card>
      )}
      {idle.length > 0 && (
        <details class="card detectors">
          <summary>
            <b>{count(idle.length, 'built-in has', 'built-ins have')} nothing to judge so far</b>{' '}
            <span class="muted">{idle.map(({ version }) => version.name).join(', ')}</span>
          </summary>
          <DetectorTable name="Built-ins with nothing to judge" detectors={idle} />
        </details>
      )}
    </Page>
  );
}
