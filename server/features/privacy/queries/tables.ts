import type { ColumnType } from 'kysely';
import type { Privacy } from '../../../core/privacy.js';

declare module '../../../platform/database/tables.js' {
  interface Tables {
    privacy: { project_id: number; key: string; settings: ColumnType<Privacy, string, string> };
  }
}
