import type { Jsonb } from '../../../platform/database/columns.js';

declare module '../../../platform/database/tables.js' {
  interface Tables {
    frame_summaries: { question_id: number; versions: number[]; stamp: string; summary: Jsonb<unknown> };
  }
}
