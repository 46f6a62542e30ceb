import type { Id, Now } from './columns.js';

/** Each feature adds its own tables to this interface, in its `queries/tables.ts`. */
export interface Tables {
  projects: { id: Id; name: string; created_at: Now };
  audit: { id: Id; project_id: number | null; actor: string; action: string; subject: string; at: Now };
}
