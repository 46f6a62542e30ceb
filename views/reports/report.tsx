import { createHash } from 'node:crypto';
import { renderToString } from 'preact-render-to-string';
import { describeP, detailBasisOf, type Example } from '../../server/features/evaluation/index.js';
import type { OpenReport } from '../../server/features/reports/report.js';
import {
  comparisonOf,
  describeReport,
  describeThresholds,
  largestGroups,
  subjectOf,
} from '../../server/features/reports/wording.js';
import { Breakdowns } from '../evaluation/breakdowns.js';
import { Differences } from '../evaluation/differences.js';
import {
  BasisTag,
  CurveCard,
  ExampleGroups,
  FigureTable,
  HistogramCard,
  LabelNotes,
  VerdictTable,
} from '../evaluation/figures.js';
import { Headline } from '../evaluation/headline.js';
import { readAsset } from '../shared/assets.js';
import { Card, Heading } from '../shared/basics.js';
import { ReportMethod } from './report-method.js';

/** Without `href` it has no links, so it can be read without the server. */
export function ReportBody({ open, href }: { open: OpenReport; href?: (example: Example) => string }) {
  const { report } = open;
  const { evaluations } = report;
  const [subject, comparison] = [subjectOf(report), comparisonOf(report)];
  const bases = [...new Set(['labelled', detailBasisOf(evaluations)] as const)];
  const largest = largestGroups(report);
  const p = comparison?.p_value ?? null;
  return (
    <div class="report stack">
      <div class="verdict">
        <p class="lead">{report.conclusion}</p>
        <LabelNotes evaluations={evaluations} />
      </div>
      <Headline evaluations={evaluations} />
      {comparison && <Differences comparison={comparison} rows={report.rows} />}
      <div class="grid two charts">
        <CurveCard evaluations={evaluations} />
        <HistogramCard evaluation={subject} />
      </div>
      {comparison && <p class="muted small">The scores by label are those of {subject.detector}.</p>}
      <Card title="All figures">
        <FigureTable evaluations={evaluations} />
        <p class="muted">
          {p !== null && `Exact McNemar test on fixed against broken: ${describeP(p)}. `}
          {describeThresholds(subject).join(' ')}
        </p>
      </Card>
      <div class={evaluations.length * bases.length > 1 ? 'grid two' : 'grid'}>
        {bases.flatMap((basis) =>
          evaluations.map((evaluation) => (
            <Card title={`Verdicts of ${evaluation.detector} by label`} aside={<BasisTag basis={basis} />}>
              <VerdictTable evaluation={evaluation} basis={basis} />
            </Card>
          )),
        )}
      </div>
      <ExampleGroups groups={open.examples} href={href} />
      <Breakdowns evaluation={largest.evaluation} open />
      <p class="muted small">{largest.note}</p>
      <ReportMethod open={open} />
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
