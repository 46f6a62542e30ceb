import type { Reference } from '../../server/features/releases/index.js';
import {
  REPORT_FORMATS,
  type OpenReleaseReport,
  type OpenReport,
} from '../../server/features/reports/report.js';
import { describeReport, subjectOf } from '../../server/features/reports/wording.js';
import { Empty, Heading, Table, Time } from '../shared/basics.js';
import { usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { ReleaseReportBody } from './release-report.js';
import { ReportBody } from './report.js';

const FORMAT_NAMES = { html: 'HTML', md: 'Markdown', csv: 'CSV', json: 'JSON' };

function Downloads({ number }: { number: number }) {
  const paths = usePaths();
  return (
    <span class="row downloads">
      {REPORT_FORMATS.map((format) => (
        <a
          class="button"
          href={paths.at('reports', number, format)}
          aria-label={`Download report ${number} as ${FORMAT_NAMES[format]}`}
        >
          ↓ {FORMAT_NAMES[format]}
        </a>
      ))}
    </span>
  );
}

export function ReportsPage({ reports }: { reports: { number: number; title: string; created_at: Date }[] }) {
  const paths = usePaths();
  return (
    <Page title="Reports" section="reports">
      <Heading title="Reports" about="A report is frozen: it stays the same when labels or rules change." />
      {reports.length ? (
        <div class="card flush">
          <Table name="Reports" head={['No.', 'Report', 'Frozen', 'Download']}>
            {reports.map(({ number, title, created_at }) => (
              <tr>
                <td class="muted">{number}</td>
                <td class="wide">
                  <a href={paths.at('reports', number)}>{title}</a>
                </td>
                <td class="muted">
                  <Time value={created_at} />
                </td>
                <td>
                  <Downloads number={number} />
                </td>
              </tr>
            ))}
          </Table>
        </div>
      ) : (
        <Empty title="No reports yet">
          <p>Make one from an evaluation, or a comparison of versions or releases.</p>
          <a class="button primary" href={paths.at('evaluate')}>
            Evaluate a detector
          </a>
        </Empty>
      )}
    </Page>
  );
}

export function ReportPage({ open }: { open: OpenReport | OpenReleaseReport }) {
  const { detector, threshold } =
    'verdict' in open ? { ...open.verdict, threshold: null } : subjectOf(open.report);
  const paths = usePaths();
  const href = ({ interaction, revision }: Reference) =>
    paths.interaction(interaction, { revision, detector, threshold });
  return (
    <Page title={open.title} section="reports">
      <Heading title={open.title} about={describeReport(open.report)}>
        <Downloads number={open.report.number} />
      </Heading>
      {'verdict' in open ? (
        <ReleaseReportBody open={open} href={href} />
      ) : (
        <ReportBody open={open} href={href} />
      )}
    </Page>
  );
}
