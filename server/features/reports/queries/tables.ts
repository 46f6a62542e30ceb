import type { Now } from '../../../platform/database/columns.js';

declare module '../../../platform/database/tables.js' {
  interface Tables {
    reports: { project_id: number; number: number; title: string; document: string; created_at: Now };
  }
}
