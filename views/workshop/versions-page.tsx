// All of a question's versions on the same labels.
import { count, describeCost } from '../../server/core/text.js';
import {
  blockOn,
  detailBasisOf,
  FIGURES,
  isExact,
  missesSeen,
  type Basis,
  type Evaluation,
} from '../../server/features/evaluation/index.js';
import type { Measured } from '../../server/features/workshop/measure-versions.js';
import { FigureCells } from '../evaluation/figure-cells.js';
import { NotRun } from '../evaluation/measured.js';
import { Card, Empty, Field, Heading, Options, refreshes, Table, Time } from '../shared/basics.js';
import { usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { withQuery } from '../shared/paths.js';
import { VersionsChart } from './versions-chart.js';

export function VersionsPage({
  question,
  questions,
  measured,
}: {
  question: string;
  questions: string[];
  measured: Measured[];
}) {
  const paths = usePaths();
  const run = measured.filter((one) => one.evaluation.labelled.n > 0);
  const evaluation = (run[0] ?? measured[0])?.evaluation;
  const basis = detailBasisOf(run.map((one) => one.evaluation));
  return (
    <Page title="All versions" section="detectors">
      <Heading
        title="All versions"
        about="Every version that answers a question, outside ones too, on the same labels."
      >
        <form class="filters" {...refreshes('versions', paths.at('versions'))}>
          <Field label="Question">
            <select name="question">
              <Options choices={questions.map((name) => [name, name])} value={question} />
            </select>
          </Field>
          <button class="without-script">Show</button>
        </form>
      </Heading>
      <div id="versions" class="stack">
        {evaluation?.labelled.n ? (
          <VersionCharts basis={basis} measured={run} evaluation={evaluation} />
        ) : evaluation?.not_run?.labelled ? (
          <NotRun evaluation={evaluation} />
        ) : (
          <Empty title="No labels yet">
            <p>Label some interactions for the question “{question}”, and its versions are measured here.</p>
            <a
              class="button primary"
              href={withQuery(paths.at('queues'), { detector: evaluation?.detector })}
            >
              Go to review
            </a>
          </Empty>
        )}
        {measured.length > 0 && <VersionTable basis={basis} measured={measured} />}
      </div>
    </Page>
  );
}

interface Shown {
  measured: Measured[];
  /** The same for all versions, so that their figures are comparable. */
  basis: Basis;
}

function VersionCharts({ measured, basis, evaluation }: Shown & { evaluation: Evaluation }) {
  const { labelled, sampling, question } = evaluation;
  const again = usePaths().versions(question);
  const population = basis === 'population' && !isExact(evaluation) && evaluation.population;
  const basisText = population
    ? `estimated for ${count(sampling.interactions, 'interaction')} from ${count(population.n, 'drawn label')}`
    : `measured on ${count(labelled.n, 'labelled interaction')}`;
  return (
    <>
      <div>
        <p class="lead">
          {count(measured.length, 'version')} of “{question}”, {basisText}.
        </p>
        <p class="muted">
          {!population &&
            !isExact(evaluation) &&
            'These figures describe the labelled set, not all traffic. '}
          Bars are 95% intervals. Two versions can differ although their bars overlap: Compare tests that.
        </p>
      </div>
      {sampling.unjudged > 0 && (
        <p class="notice">
          Estimates for all traffic need {count(sampling.unjudged, 'more result')}.{' '}
          <a
            href={again}
            hx-get={again}
            hx-trigger="load"
            hx-select="#versions"
            hx-target="#versions"
            hx-swap="outerHTML"
          >
            Go on computing them
          </a>
        </p>
      )}
      <div class="grid two">
        {FIGURES.map(
          ({ key, name, meaning }) =>
            key !== 'f1' && (
              <Card title={name} aside={<small>{meaning}</small>}>
                <VersionsChart basis={basis} measured={measured} figure={key} />
              </Card>
            ),
        )}
      </div>
    </>
  );
}

function VersionTable({ measured, basis }: Shown) {
  const paths = usePaths();
  const live = measured.filter(({ version }) => version.live);
  const priced = measured.some(({ costs }) => costs.perThousand || costs.latencyMs !== undefined);
  const head = [
    'Version',
    ...FIGURES.map(({ name }) => name),
    'Misses seen',
    'False alarms seen',
    ...(priced ? ['Cost per 1,000', 'Latency'] : ['Added']),
    'Against live',
  ];
  return (
    <div class="card flush">
      <Table name="All versions" head={head}>
        {measured.map(({ version, evaluation, costs: { perThousand, latencyMs } }) => {
          const { detector, labels, labelled, not_run, question } = evaluation;
          const block = blockOn(evaluation, basis);
          const named = (name: string) => live.find((other) => other.version.name === name);
          const against = (named(version.name) ?? named(question) ?? live[0])?.evaluation.detector;
          return (
            <tr data-version={detector}>
              <td class="wide">
                <span class="row">
                  <a href={paths.evaluate(detector)}>{detector}</a>
                  {version.live && <span class="badge good">Live</span>}
                  {!version.kind && <span class="badge">Outside</span>}
                  {labels.in_sample > 0 && (
                    <span
                      class="badge warn"
                      title="These labels existed when the version was written, so its figures may be optimistic"
                    >
                      {labels.in_sample < labelled.n
                        ? `${count(labels.in_sample, 'label')} in-sample`
                        : 'In-sample'}
                    </span>
                  )}
                  {not_run && not_run.labelled > 0 && (
                    <a class="badge warn" href={paths.calls(detector)}>
                      Not run on {count(not_run.labelled, 'label')}
                    </a>
                  )}
                  {labels.uncovered > 0 && (
                    <span class="badge bad">No result on {count(labels.uncovered, 'label')}</span>
                  )}
                </span>
                <small class="below">{version.description}</small>
              </td>
              <FigureCells block={block} />
              <td>{block.n ? missesSeen(block).toLocaleString('en') : '–'}</td>
              <td>{block.n ? block.counts.unsupported.supported.toLocaleString('en') : '–'}</td>
              {priced ? (
                <>
                  <td>
                    {perThousand === undefined ? '–' : perThousand ? describeCost(perThousand) : 'Free'}
                  </td>
                  <td class="nowrap">
                    {latencyMs === undefined ? '–' : `${Math.round(latencyMs).toLocaleString('en')} ms`}
                  </td>
                </>
              ) : (
                <td class="muted small">
                  <Time value={version.createdAt} />
                </td>
              )}
              <td>
                {against && against !== detector && (
                  <a
                    class="button"
                    href={paths.compare(against, detector)}
                    aria-label={`Compare ${detector} with ${against}`}
                  >
                    Compare
                  </a>
                )}
              </td>
            </tr>
          );
        })}
      </Table>
    </div>
  );
}
