import { csvLine } from '../../../core/csv.js';
import { verdictOf } from '../../evaluation/index.js';
import type { OpenReport } from '../report.js';

const LABEL_COLUMNS = [
  'interaction',
  'revision',
  'label',
  'reason',
  'source',
  'disputed',
  'stale',
  'guideline_version',
  'release',
  'tenant',
  'evidence_complete',
] as const;

/** One row per labelled interaction. Counting its verdict and label columns gives the labelled set's table. */
export function reportCsv({ report: { evaluations, rows }, weights }: OpenReport): string {
  const header = evaluations.flatMap((_, index) =>
    ['detector', 'verdict', 'score'].map((name) => (index ? `${name}_b` : name)),
  );
  const lines = rows.map((row) =>
    csvLine([
      ...LABEL_COLUMNS.map((column) => row[column]),
      ...evaluations.flatMap(({ detector, threshold }, index) => [
        detector,
        verdictOf(row, index, threshold ?? undefined),
        row.results[index]?.score,
      ]),
      row.label_ids,
      weights.get(row.interaction),
      weights.has(row.interaction) ? (row.blind ?? row).label : null,
    ]),
  );
  return csvLine([...LABEL_COLUMNS, ...header, 'label_ids', 'weight', 'weighted_label']) + lines.join('');
}
