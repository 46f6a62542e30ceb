export type ImportKind = 'interactions' | 'labels' | 'scores' | 'receipts' | 'spans';
export type ImportState = 'running' | 'done' | 'failed';

/** The possible outcomes of importing a record. */
export const OUTCOMES = ['created', 'updated', 'unchanged', 'rejected'] as const;

/** One file's import, as it is listed. */
export interface ImportRun {
  id: number;
  kind: ImportKind;
  file: string;
  state: ImportState;
  created: number;
  updated: number;
  unchanged: number;
  rejected: number;
  notice: string | null;
  /** From 0 to 1, if the file's size is known. */
  share_read: number | null;
  /** Whether it is the total of one UTC day from a source that sends continuously. */
  daily: boolean;
  /** The version whose results it holds. */
  detector: string | null;
  /** The question that its first label answers. */
  question: string | null;
  started_at: Date;
}

export function describeImport(counts: Record<(typeof OUTCOMES)[number], number>): string {
  return OUTCOMES.map((part) => `${counts[part].toLocaleString('en')} ${part}`).join(', ');
}
