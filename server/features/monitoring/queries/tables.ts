import type { FiledFinding } from '../inbox-filter.js';
import type { Id, Jsonb, Now } from '../../../platform/database/columns.js';

export interface MonitorTables {
  findings: FiledFinding & { version_id: number; revision_id: number };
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
  day_summaries: { project_id: number; day: Date; name: string; counts: Jsonb<unknown[]> };
  frame_summaries: { question_id: number; versions: number[]; stamp: string; summary: Jsonb<unknown> };
  changed_days: { id: Id; project_id: number; day: Date };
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
