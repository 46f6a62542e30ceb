import type { Generated } from 'kysely';
import type { ImportKind, ImportState } from '../import-summary.js';
import type { Id, Now } from '../../../platform/database/columns.js';

export interface ImportTables {
  imports: {
    id: Id;
    project_id: number;
    kind: ImportKind;
    file: string;
    state: Generated<ImportState>;
    created: Generated<number>;
    updated: Generated<number>;
    unchanged: Generated<number>;
    rejected: Generated<number>;
    notice: string | null;
    share_read: number | null;
    day: string | null;
    started_at: Now;
    progressed_at: Now;
  };
  rejections: { id: Id; import_id: number; line: number; message: string };
}
