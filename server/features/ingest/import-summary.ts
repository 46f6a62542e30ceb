import { z } from 'zod';

export type ImportKind = 'interactions' | 'labels' | 'scores' | 'receipts' | 'spans';
export type ImportState = 'running' | 'done' | 'failed';

/** What can become of a record. */
export const OUTCOMES = ['created', 'updated', 'unchanged', 'rejected'] as const;

export const rejectionSchema = z.object({ file: z.string(), line: z.int(), message: z.string() });

/** The four parts add up to the records in the input. */
export const importSummarySchema = z.object({
  created: z.int(),
  updated: z.int(),
  unchanged: z.int(),
  rejected: z.array(rejectionSchema),
});

export type Rejection = z.infer<typeof rejectionSchema>;
export type ImportSummary = z.infer<typeof importSummarySchema>;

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
  /** Whether it sums up one UTC day of a source that keeps sending. */
  daily: boolean;
  started_at: Date;
}
