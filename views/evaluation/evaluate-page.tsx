import { hasLocalRule } from '../../server/core/detector.js';
import { versionName } from '../../server/core/names.js';
import {
  detailBasisOf,
  estimateOf,
  isExact,
  type Basis,
  type Evaluation,
} from '../../server/features/evaluation/evaluation.js';
import { stepAfter } from '../../server/features/evaluation/steps.js';
import { describeEvaluation, hasTooFewLabels } from '../../server/features/evaluation/wording.js';
import { Card, Empty, Heading, Hidden, VersionField } from '../shared/basics.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { withQuery } from '../shared/paths.js';
import { Breakdowns } from './breakdowns.js';
import { Conclusion } from './conclusion.js';
import { BasisTag, CurveCard, FigureTable, HistogramCard, VerdictTable } from './figures.js';
import {
  basisForReport,
  MethodFolds,
  Mistakes,
  NoLabels,
  NotRun,
  StillRunning,
  type Shared,
} from './measured.js';
import { Fold } from './opening.js';
import { ThresholdChoices, ThresholdSlider, type EvaluateQuery } from './thresholds.js';

type Props = { evaluation: Evaluation; asked: EvaluateQuery };

function Details({ evaluation, asked }: Props) {
  const paths = usePaths();
  const { detector, threshold, population } = evaluation;
  const weighted = detailBasisOf([evaluation]) === 'population' && !isExact(evaluation);
  const href = (basis?: Basis) => withQuery(paths.at('evaluate'), { ...asked, basis });
  return (
    <>
      <ThresholdSlider evaluation={evaluation} asked={asked} />
      <script type="module" src="/assets/figures.js" />
      <div id="evaluation" class="stack">
        <div class="grid two choosable">
          <CurveCard evaluations={[evaluation]} choosable />
          <HistogramCard evaluation={evaluation} />
        </div>
        <ThresholdChoices evaluation={evaluation} asked={asked} />
        <div class="card folds">
          <Breakdowns evaluation={evaluation} />
          <Fold title="All figures">
            <FigureTable evaluations={[evaluation]} />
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
          </Fold>
          <MethodFolds
            evaluations={[evaluation]}
            basis={asked.basis}
            href={estimateOf({ population }) ? href : undefined}
          />
        </div>
      </div>
    </>
  );
}

function Measured({ evaluation, examples, versions, asked }: Shared & Props) {
  const paths = usePaths();
  const { detector, threshold, thresholds } = evaluation;
  const { miss_cost, certification } = thresholds;
  const basis = basisForReport(asked.basis, thresholds.basis);
  const editable = versions.some((one) => versionName(one) === detector && hasLocalRule(one));
  const few = hasTooFewLabels(evaluation);
  const step = stepAfter(evaluation, editable);
  const kept: EvaluateQuery = few ? { ...asked, all: 'true' } : asked;
  return (
    <>
      <div id="summary" class="stack">
        <Conclusion
          sentence={describeEvaluation(evaluation)}
          evaluations={[evaluation]}
          step={step}
          subjects={[detector]}
          report={{ a: detector, threshold, basis, miss_cost, min_precision: certification?.target }}
        />
        <Mistakes groups={examples} evaluation={evaluation} />
        {editable && step.action !== 'edit' && examples.some(({ total }) => total) && (
          <p class="small">
            <a href={`${paths.edit(detector)}#suggestions`}>Work on these mistakes in the rule editor</a>
          </p>
        )}
      </div>
      {few && !asked.all && threshold === null ? (
        <p class="small">
          <a href={withQuery(paths.at('evaluate'), kept)}>Show curves, thresholds and all figures anyway</a>
        </p>
      ) : (
        <Details evaluation={evaluation} asked={kept} />
      )}
    </>
  );
}

export function EvaluatePage(props: Shared & Props) {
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
        <NoLabels evaluation={evaluation} />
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
