// The forms of a report that compares two releases of an agent.
import { releaseReportDocument } from '../../../../views/reports/release-report.js';
import { csvLine } from '../../../core/csv.js';
import { document, plain } from '../../evaluation/index.js';
import { releasesInMarkdown, weightedLabels } from '../../releases/index.js';
import type { OpenReleaseReport } from '../report.js';
import { describeReport } from '../wording.js';

function markdown({ report, title, fingerprint, verdict }: OpenReleaseReport): string {
  return document([
    `# ${plain(title)}`,
    ...releasesInMarkdown(verdict),
    `${plain(describeReport(report))}. Fingerprint: \`${fingerprint}\``,
  ]);
}

const COLUMNS = ['interaction', 'revision', 'label', 'reason', 'source', 'disputed', 'stale'] as const;

/** One row per labelled interaction. A release's rate is the weight of its unsupported rows over that of all. */
function csv({ report }: OpenReleaseReport): string {
  const lines = report.releases.flatMap((part) => {
    const units = weightedLabels(report, part)?.units ?? [];
    const counted = new Map(units.filter(({ label }) => label).map((unit) => [unit.row?.interaction, unit]));
    return part.rows.map((row) => {
      const unit = counted.get(row.interaction);
      const cells = [row.results[0]?.verdict, row.label_ids, unit?.weight, unit?.row?.label];
      return csvLine([part.release, ...COLUMNS.map((column) => row[column]), ...cells]);
    });
  });
  return (
    csvLine(['release', ...COLUMNS, 'verdict', 'label_ids', 'weight', 'weighted_label']) + lines.join('')
  );
}

export const RELEASE_WRITERS = { html: releaseReportDocument, md: markdown, csv };
