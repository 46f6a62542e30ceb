import { createHash } from 'node:crypto';
import { renderToString } from 'preact-render-to-string';
import { detailBasisOf, hasTooFewLabels } from '../../server/features/evaluation/index.js';
import type { OpenReport } from '../../server/features/reports/report.js';
import {
  ALL_EXAMPLES,
  comparisonOf,
  describeNextStep,
  describeReport,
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
import { readAsset } from '../shared/assets.js';
import { Card, Heading } from '../shared/basics.js';
import { ReportMethod } from './report-method.js';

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

/** One file that includes its styles and charts. Its content security policy forbids loading or running anything. */
export function reportDocument(open: OpenReport): string {
  const style = readAsset('saydo.css');
  const policy = `default-src 'none'; style-src 'sha256-${createHash('sha256').update(style).digest('base64')}'`;
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={policy} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${open.title} · Saydo`}</title>
        <style dangerouslySetInnerHTML={{ __html: style }} />
      </head>
      <body>
        <main>
          <Heading title={open.title} about={describeReport(open.report)} />
          <ReportBody open={open} />
        </main>
      </body>
    </html>
  );
  return `<!doctype html>\n${renderToString(page)}\n`;
}
