import { z } from 'zod';
import type { Bytes } from './bytes.js';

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

export interface Upload {
  /** Only ever shown, never opened. */
  name: string;
  bytes: Bytes;
  size?: number;
  onProgress?: (sofar: ImportSummary) => void;
}
