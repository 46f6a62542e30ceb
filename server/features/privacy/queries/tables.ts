import type { ColumnType, Generated } from 'kysely';
import type { Privacy } from '../../../core/privacy.js';

declare module '../../../platform/database/tables.js' {
  interface Tables {
    masked_ids: { project_id: number; token: string };
    privacy: {
      project_id: number;
      key: Generated<string>;
      settings: ColumnType<Privacy, string, string>;
      unmasked: Generated<boolean>;
      masking_after: number | null;
    };
  }
}
