import { detailBasisOf, hasTooFewLabels } from '../../server/features/evaluation/index.js';
import type { OpenReport } from '../../server/features/reports/report.js';
import {
  ALL_EXAMPLES,
  comparisonOf,
  describeNextStep,
  describeSetting,
  describeThresholds,
  largestGroups,
  splitExamples,
  subjectOf,
} from '../../server/features/reports/wording.js';
import { Breakdowns } from '../evaluation/breakdowns.js';
import { Differences } from '../evaluation/differences.js';
import { ExampleGroups, type ExampleLink } from '../evaluation/examples.js';
import {
  BasisTag,
  CurveCard,
  FigureTable,
  HistogramCard,
  LabelNotes,
  VerdictTable,
} from '../evaluation/figures.js';
import { Headline } from '../evaluation/headline.js';
import { Fold, NextStep, Opening } from '../evaluation/opening.js';
import { Card } from '../shared/basics.js';
import { ReportMethod } from './report-method.js';
import { standalone } from './standalone.js';

/** Without `href` it has no links, so it can be read without the server. */
export function ReportBody({ open, href }: { open: OpenReport; href?: ExampleLink }) {
  const { report } = open;
  const { evaluations } = report;
  const [subject, comparison] = [subjectOf(report), comparisonOf(report)];
  const bases = [...new Set(['labelled', detailBasisOf(evaluations)] as const)];
  const { first, others } = splitExamples(open.examples);
  const thresholds = describeThresholds(subject).join(' ');
  return (
    <div class="report stack">
      <div class="first-page stack">
        <Opening sentence={report.conclusion}>
          {subject.labelled.n > 0 && (
            <>
              <Headline evaluations={evaluations} />
              <LabelNotes evaluations={evaluations} />
            </>
          )}
          <p class="muted small">{describeSetting(report)}</p>
          <NextStep text={describeNextStep(report)} />
        </Opening>
        <ExampleGroups groups={first} href={href} />
      </div>
      {!hasTooFewLabels(subject) && (
        <div class="grid two charts">
          <CurveCard evaluations={evaluations} />
          <HistogramCard evaluation={subject} named={Boolean(comparison)} />
        </div>
      )}
      <div class="card folds">
        {others.length > 0 && (
          <Fold title="More examples">
            <ExampleGroups groups={others} href={href} />
            <p class="muted small">{ALL_EXAMPLES}</p>
          </Fold>
        )}
        {comparison && <Differences comparison={comparison} />}
        <Breakdowns {...largestGroups(report)} />
        <Fold title="All figures">
          <FigureTable evaluations={evaluations} />
          {thresholds && <p class="muted">{thresholds}</p>}
          <div class={evaluations.length * bases.length > 1 ? 'grid two' : 'grid'}>
            {bases.flatMap((basis) =>
              evaluations.map((evaluation) => (
                <Card
                  title={`Verdicts of ${evaluation.detector} by label`}
                  aside={<BasisTag basis={basis} />}
                >
                  <VerdictTable evaluation={evaluation} basis={basis} />
                </Card>
              )),
            )}
          </div>
        </Fold>
        <ReportMethod open={open} />
      </div>
    </div>
  );
}

export const reportDocument = (open: OpenReport): string => standalone(open, <ReportBody open={open} />);
