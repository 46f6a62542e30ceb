import { reportDocument } from '../../../../views/reports/report.js';
import type { OpenReport, ReportFormat } from '../report.js';
import { reportCsv } from './csv.js';
import { reportMarkdown } from './markdown.js';

const WRITERS: Record<ReportFormat, (open: OpenReport) => string> = {
  html: reportDocument,
  md: reportMarkdown,
  csv: reportCsv,
  json: ({ report }) => `${JSON.stringify(report, null, 2)}\n`,
};

export function writeReport(open: OpenReport, format: ReportFormat): string {
  return WRITERS[format](open);
}
