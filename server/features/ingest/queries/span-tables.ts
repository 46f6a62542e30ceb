import type { Generated } from 'kysely';
import type { Now } from '../../../platform/database/columns.js';

export interface SpanTables {
  traces: {
    project_id: number;
    trace_id: string;
    conversation: string;
    rank: number;
    built_into: string | null;
    lacks: Generated<string[]>;
    has_root: boolean;
    lost_spans: boolean;
    erased: Generated<boolean>;
    arrivals: Generated<number>;
    received_at: Now;
    pending_since: Generated<Date | null>;
  };
  spans: { project_id: number; trace_id: string; hash: string; document: string };
}
