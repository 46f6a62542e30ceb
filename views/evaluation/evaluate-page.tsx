import {
  detailBasisOf,
  estimateOf,
  isExact,
  type Evaluation,
} from '../../server/features/evaluation/evaluation.js';
import { describeEvaluation } from '../../server/features/evaluation/wording.js';
import { Card, Empty, Heading, Hidden, VersionField } from '../shared/basics.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { withQuery } from '../shared/paths.js';
import { Breakdowns } from './breakdowns.js';
import { BasisTag, CurveCard, FigureTable, HistogramCard, VerdictTable } from './figures.js';
import { Headline } from './headline.js';
import {
  basisForReport,
  BasisTabs,
  Conclusion,
  MethodDetails,
  Mistakes,
  NoLabels,
  NotRun,
  StillRunning,
  type Shared,
} from './measured.js';
import { NextLabels } from './next-labels.js';
import { ThresholdChoices, ThresholdSlider, type EvaluateQuery } from './thresholds.js';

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
        <NotRun evaluation={evaluation} />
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
      ) : labelled.n === 0 && evaluation.not_run?.labelled ? (
        <NotRun evaluation={evaluation} />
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
