import type { DiffLine } from '../../server/core/detector.js';
import { DEFAULT_QUESTION, versionName } from '../../server/core/names.js';
import { count } from '../../server/core/text.js';
import type { Coverage } from '../../server/features/detection/index.js';
import { estimateOf, FIGURES, headlineOf } from '../../server/features/evaluation/index.js';
import type { Measured } from '../../server/features/workshop/measure-versions.js';
import { LiveAction, LiveHistory, RunState, type LiveHistoryProps } from '../detection/live.js';
import { FigureCells } from '../evaluation/figure-cells.js';
import { Card, Heading, Table, Time } from '../shared/basics.js';
import { Diff } from '../shared/diff.js';
import { usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';

export function DetectorsPage({ detectors }: { detectors: Measured[] }) {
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
        <a class="button primary" href={paths.at('rule')}>
          New detector
        </a>
      </Heading>
      <div class="card flush">
        <Table name="Detectors" head={['Detector', 'Newest', ...FIGURES.map(({ name }) => name), 'Actions']}>
          {detectors.map(({ version: newest, evaluation, evaluation: { detector } }) => (
            <tr>
              <td class="wide">
                <a href={paths.at('detectors', newest.name)}>{newest.name}</a>
                <small class="below">{newest.description}</small>
              </td>
              <td class="nowrap">
                Version {newest.number}
                {evaluation.labelled.n > 0 && (
                  <small class="below">
                    {estimateOf(evaluation)
                      ? 'on all traffic'
                      : `on ${count(evaluation.labelled.n, 'label')}`}
                  </small>
                )}
              </td>
              <FigureCells block={headlineOf(evaluation)} />
              <td class="nowrap">
                <a class="button" href={paths.interactions({ detector, verdict: 'unsupported' })}>
                  Flags
                </a>{' '}
                <a class="button" href={paths.evaluate(detector)}>
                  Evaluate
                </a>{' '}
                {newest.source && (
                  <a class="button" href={paths.edit(detector)}>
                    Edit
                  </a>
                )}
              </td>
            </tr>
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
}: {
  name: string;
  history: (Coverage & { diff?: DiffLine[] })[];
  live: LiveHistoryProps;
}) {
  const paths = usePaths();
  return (
    <Page title={name} section="detectors">
      <Heading title={name} about={`${count(history.length, 'version')}, newest first`}>
        {history[0] && (
          <a class="button" href={paths.versions(history[0].version.question)}>
            Figures of all versions
          </a>
        )}
      </Heading>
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
              {version.kind ? `built-in logic revision ${version.logicRevision}` : 'outside detector'} ·{' '}
              <code title={version.hash}>{version.hash.slice(0, 12)}</code>
            </p>
            {diff ? <Diff lines={diff} /> : version.source && <pre class="code">{version.source}</pre>}
            <RunState {...coverage} />
          </Card>
        );
      })}
    </Page>
  );
}
