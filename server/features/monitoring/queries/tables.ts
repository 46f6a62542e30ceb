import type { Id, Now } from '../../../platform/database/columns.js';

declare module '../../../platform/database/tables.js' {
  interface Tables {
    follow_ups: {
      detector_id: number;
      interaction_id: number;
      assignee: string | null;
      revision_id: number | null;
      resolved_claims: number | null;
      resolved_by: string | null;
      resolved_at: Date | null;
      note: string | null;
      changed_at: Now;
    };
    help_desks: { project_id: number; template: string };
    standing_queues: {
      id: Id;
      project_id: number;
      name: string;
      detector: string;
      every: 'day' | 'week';
      minutes: number;
      reviewers: number;
      period: string | null;
      queue_id: number | null;
      problem: string | null;
    };
  }
}
