import { csvLine } from '../../core/csv.js';
import { exportedLabelSchema, type ExportedLabel } from '../../core/label.js';

export const LABEL_FORMATS = ['csv', 'jsonl'] as const;
export type LabelFormat = (typeof LABEL_FORMATS)[number];

const COLUMNS = exportedLabelSchema.keyof().options;

export async function* labelLines(
  labels: AsyncIterable<ExportedLabel>,
  format: LabelFormat,
): AsyncGenerator<string> {
  if (format === 'csv') yield csvLine(COLUMNS);
  for await (const label of labels) {
    yield format === 'csv' ? csvLine(COLUMNS.map((column) => label[column])) : `${JSON.stringify(label)}\n`;
  }
}
