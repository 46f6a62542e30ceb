import type { OpenReleaseReport } from '../../server/features/reports/report.js';
import type { Reference } from '../../server/features/releases/index.js';
import { ReleaseVerdictView } from '../releases/release-verdict.js';
import { standalone } from './standalone.js';

export function ReleaseReportBody({
  open,
  href,
}: {
  open: OpenReleaseReport;
  href?: (to: Reference) => string;
}) {
  const { question, guideline } = open.report;
  const setting = `Both are releases of one agent. A failure is an interaction labelled unsupported on the question “${question}”${guideline ? `: ${guideline.prompt}` : '.'}`;
  return (
    <div class="report stack">
      <ReleaseVerdictView verdict={open.verdict} setting={setting} href={href} />
      <p class="muted small">
        Flags are those of {open.report.detector}. <code>saydo report verify</code> computes every figure
        again from this report’s JSON, whose fingerprint is <code>{open.fingerprint}</code>.
      </p>
    </div>
  );
}

export const releaseReportDocument = (open: OpenReleaseReport): string =>
  standalone(open, <ReleaseReportBody open={open} />);
