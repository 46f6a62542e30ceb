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
  return (
    <div class="report stack">
      <ReleaseVerdictView verdict={open.verdict} href={href} />
      <p class="muted small">
        Flags are those of {open.report.detector}. <code>saydo report verify</code> computes every figure
        again from this report’s JSON, whose fingerprint is <code>{open.fingerprint}</code>.
      </p>
    </div>
  );
}

export const releaseReportDocument = (open: OpenReleaseReport): string =>
  standalone(open, <ReleaseReportBody open={open} />);
