import type { ComponentChildren } from 'preact';
import type { DiffLine, Version } from '../../server/core/detector.js';
import { count, toWords } from '../../server/core/text.js';
import {
  basisOf,
  detailBasisOf,
  estimateOf,
  isExact,
  type Basis,
  type Comparison,
  type Evaluation,
} from '../../server/features/evaluation/evaluation.js';
import type { Example, ExampleGroup } from '../../server/features/evaluation/examples.js';
import type { Scored } from '../../server/features/evaluation/sample.js';
import {
  BASIS_NAMES,
  describeComparison,
  describeEvaluation,
} from '../../server/features/evaluation/wording.js';
import { Card, Empty, Heading, Hidden, VersionField } from '../shared/basics.js';
import { Diff } from '../shared/diff.js';
import { Form } from '../shared/form.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { withQuery } from '../shared/paths.js';
import { Breakdowns } from './breakdowns.js';
import { Differences } from './differences.js';
import {
  BasisTag,
  CurveAndFigures,
  CurveCard,
  ExampleGroups,
  FigureTable,
  HistogramCard,
  LabelNotes,
  Method,
  VerdictTable,
} from './figures.js';
import { Headline } from './headline.js';
import { NextForComparison, NextLabels } from './next-labels.js';
import { SamplingDesign } from './sampling.js';
import { ThresholdChoices, ThresholdSlider, type EvaluateQuery } from './thresholds.js';

function NoLabels({ evaluation: { detector, question } }: { evaluation: Evaluation }) {
  const paths = usePaths();
  return (
    <Empty title="No labels to measure against">
      <p>A detector is measured against what reviewers say. A few dozen labels give a first figure.</p>
      <div class="row">
        <a class="button primary" href={withQuery(paths.at('queues'), { detector })}>
          Start reviewing
        </a>
        <a class="button" href={withQuery(paths.at('imports'), { question })}>
          Import labels
        </a>
      </div>
    </Empty>
  );
}

/** The `basis` option that gives what a page shows. `labelled` would put aside an estimate that the page leads with. */
const basisForReport = (asked: Basis | undefined, used: Basis) => (used === 'population' ? used : asked);

/** `report` has the form fields that the "Make a report" button sends. */
function Conclusion({
  text,
  evaluations,
  report,
}: {
  text: string;
  evaluations: Evaluation[];
  report: Parameters<typeof Hidden>[0]['values'];
}) {
  const [paths, can] = [usePaths(), useCan()];
  return (
    <div class="heading conclusion">
      <div>
        <p class="lead" role="status">
          {text}
        </p>
        <LabelNotes evaluations={evaluations} />
      </div>
      {can('manage') && (
        <Form action={paths.at('reports')}>
          <Hidden values={report} />
          <button class="primary">Make a report</button>
        </Form>
      )}
    </div>
  );
}

function BasisTabs({ current, href }: { current: Basis; href: (basis?: Basis) => string }) {
  return (
    <nav class="tabs" aria-label="What the figures describe">
      {(['population', 'labelled'] as const).map((basis) => (
        <a
          href={href(basis === 'labelled' ? basis : undefined)}
          aria-current={basis === current ? 'true' : undefined}
        >
          {toWords(BASIS_NAMES[basis])}
        </a>
      ))}
    </nav>
  );
}

/** Each load computes more results. With JavaScript, the page reloads itself until all are computed. */
function StillRunning({ left, href }: { left: number; href: string }) {
  return (
    <div hx-get={href} hx-trigger="load delay:200ms" hx-target="main" hx-select="main" hx-swap="outerHTML">
      <Empty title="Checking all traffic">
        <p role="status">
          An estimate needs a verdict on everything that was sampled from. {count(left, 'result')} to go.
        </p>
        <a class="button" href={href}>
          Go on
        </a>
      </Empty>
    </div>
  );
}

function MethodDetails({ evaluation, children }: { evaluation: Evaluation; children?: ComponentChildren }) {
  return (
    <>
      {evaluation.sampling.draws.length > 0 && (
        <details class="card">
          <summary>How the labels were sampled</summary>
          <SamplingDesign evaluation={evaluation} />
        </details>
      )}
      <details class="card">
        <summary>
          {children ? 'All figures, and how they are computed' : 'How the figures are computed'}
        </summary>
        {children}
        <Method />
      </details>
    </>
  );
}

function Mistakes({ groups, evaluation }: { groups: ExampleGroup[]; evaluation: Evaluation }) {
  const { detector, threshold } = evaluation;
  const paths = usePaths();
  const href = ({ interaction, revision }: Example) =>
    paths.interaction(interaction, { revision, detector, threshold });
  return <ExampleGroups groups={groups} href={href} />;
}

interface Shared {
  versions: Version[];
  examples: ExampleGroup[];
}

function Measured({
  evaluation,
  examples,
  asked,
}: Shared & { evaluation: Evaluation; asked: EvaluateQuery }) {
  const paths = usePaths();
  const { detector, threshold, thresholds } = evaluation;
  const weighted = detailBasisOf([evaluation]) === 'population' && !isExact(evaluation);
  const { miss_cost, certification } = thresholds;
  const basis = basisForReport(asked.basis, thresholds.basis);
  return (
    <>
      <div id="summary" class="stack">
        {estimateOf({ population: evaluation.population }) && (
          <BasisTabs
            current={asked.basis ?? 'population'}
            href={(other) => withQuery(paths.at('evaluate'), { ...asked, basis: other })}
          />
        )}
        <Conclusion
          text={describeEvaluation(evaluation)}
          evaluations={[evaluation]}
          report={{ a: detector, threshold, basis, miss_cost, min_precision: certification?.target }}
        />
        <Headline evaluations={[evaluation]} />
        <NextLabels evaluation={evaluation} />
      </div>
      <ThresholdSlider evaluation={evaluation} asked={asked} />
      <script type="module" src="/assets/figures.js" />
      <div id="evaluation" class="stack">
        <div class="grid two choosable">
          <CurveCard evaluations={[evaluation]} choosable />
          <HistogramCard evaluation={evaluation} />
        </div>
        <ThresholdChoices evaluation={evaluation} asked={asked} />
        <div class={weighted ? 'grid two' : 'grid'}>
          <Card title="Verdicts by label" aside={<BasisTag basis="labelled" />}>
            <VerdictTable
              evaluation={evaluation}
              href={(verdict, label) => paths.interactions({ detector, verdict, label, threshold })}
            />
          </Card>
          {weighted && (
            <Card title="What the drawn labels stand for" aside={<BasisTag basis="population" />}>
              <VerdictTable evaluation={evaluation} basis="population" />
            </Card>
          )}
        </div>
        <Mistakes groups={examples} evaluation={evaluation} />
        <Breakdowns evaluation={evaluation} />
        <MethodDetails evaluation={evaluation}>
          <FigureTable evaluations={[evaluation]} />
        </MethodDetails>
      </div>
    </>
  );
}

export function EvaluatePage(props: Shared & { evaluation: Evaluation; asked: EvaluateQuery }) {
  const paths = usePaths();
  const { evaluation, versions, asked } = props;
  const { detector, labelled, sampling } = evaluation;
  return (
    <Page title={`Evaluate ${detector}`} section="evaluate">
      <Heading title="Evaluate">
        <form class="filters" action={paths.at('evaluate')} autocomplete="off" data-submit-on-change>
          <VersionField label="Detector" name="detector" versions={versions} value={detector} />
          <Hidden values={{ basis: asked.basis }} />
          <button class="without-script">Show</button>
        </form>
      </Heading>
      {sampling.unjudged ? (
        <StillRunning left={sampling.unjudged} href={withQuery(paths.at('evaluate'), asked)} />
      ) : labelled.n === 0 ? (
        <>
          <NoLabels evaluation={evaluation} />
          <NextLabels evaluation={evaluation} />
        </>
      ) : (
        <Measured {...props} />
      )}
    </Page>
  );
}

export function NoDetectorPage({ question }: { question: string }) {
  const [paths, can] = [usePaths(), useCan()];
  return (
    <Page title="Evaluate" section="evaluate">
      <Heading title="Evaluate" />
      <Empty title={`No detector answers “${question}” yet`}>
        <p>
          Its labels are kept. Add a rule for this question, or import a judge’s results, to measure it on
          them.
        </p>
        {can('manage') && (
          <div class="row">
            <a class="button primary" href={withQuery(paths.at('imports'), { question })}>
              Import results
            </a>
            <a class="button" href={paths.at('rule')}>
              New detector
            </a>
          </div>
        )}
      </Empty>
    </Page>
  );
}

export function ComparePage({
  versions,
  examples,
  comparison,
  rows,
  diff,
  basis,
}: Shared & { comparison: Comparison; rows: Scored[]; diff?: DiffLine[]; basis?: Basis }) {
  const paths = usePaths();
  const { a, b, p_value } = comparison;
  const estimated = basis || [comparison.basis, basisOf([a, b])].includes('population');
  const href = (other?: Basis) =>
    withQuery(paths.at('compare'), { a: a.detector, b: b.detector, basis: other });
  return (
    <Page title="Compare" section="compare">
      <Heading title="Compare">
        <form class="filters" action={paths.at('compare')} autocomplete="off" data-submit-on-change>
          <VersionField label="From" name="a" versions={versions} value={a.detector} />
          <VersionField label="To" name="b" versions={versions} value={b.detector} />
          <Hidden values={{ basis }} />
          <button class="without-script">Compare</button>
          <a class="button" href={paths.versions(a.question)}>
            All versions
          </a>
        </form>
      </Heading>
      {versions.length < 2 ? (
        <Empty title="There is only one version so far">
          <p>With a second version, Saydo shows which interactions it fixes and which it breaks.</p>
          {versions[0]?.source ? (
            <a class="button primary" href={paths.edit(a.detector)}>
              Edit {a.detector}
            </a>
          ) : (
            <a class="button primary" href={withQuery(paths.at('imports'), { question: a.question })}>
              Import other results
            </a>
          )}
        </Empty>
      ) : a.sampling.unjudged ? (
        <StillRunning left={a.sampling.unjudged} href={href(basis)} />
      ) : a.labelled.n === 0 ? (
        <>
          <NoLabels evaluation={a} />
          <NextForComparison comparison={comparison} />
        </>
      ) : (
        <>
          {estimated && <BasisTabs current={basis ?? 'population'} href={href} />}
          <Conclusion
            text={describeComparison(comparison)}
            evaluations={[a, b]}
            report={{ a: a.detector, b: b.detector, basis: basisForReport(basis, comparison.basis) }}
          />
          <NextForComparison comparison={comparison} />
          <Headline evaluations={[a, b]} />
          <Differences comparison={comparison} rows={rows} />
        </>
      )}
      {diff && versions.length > 1 && (
        <Card title="What changed in the rule">
          <Diff lines={diff} />
        </Card>
      )}
      {versions.length > 1 && a.labelled.n > 0 && !a.sampling.unjudged && (
        <>
          <Mistakes groups={examples} evaluation={b} />
          <CurveAndFigures evaluations={[a, b]} p={p_value} />
          <MethodDetails evaluation={a} />
        </>
      )}
    </Page>
  );
}
