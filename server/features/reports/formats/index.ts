import { reportDocument } from '../../../../views/reports/report.js';
import type { OpenReleaseReport, OpenReport, ReportFormat } from '../report.js';
import { reportCsv } from './csv.js';
import { reportMarkdown } from './markdown.js';
import { RELEASE_WRITERS } from './releases.js';

const WRITERS = { html: reportDocument, md: reportMarkdown, csv: reportCsv };

export function writeReport(open: OpenReport | OpenReleaseReport, format: ReportFormat): string {
  if (format === 'json') return `${JSON.stringify(open.report, null, 2)}\n`;
  return 'verdict' in open ? RELEASE_WRITERS[format](open) : WRITERS[format](open);
}
