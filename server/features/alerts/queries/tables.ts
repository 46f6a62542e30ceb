import type { Generated } from 'kysely';
import type { AlertChange, AlertName, AlertRule, AlertWindow, Delivery } from '../alert.js';
import type { LiveCause } from '../../detection/live-change.js';
import type { Id, Now } from '../../../platform/database/columns.js';

export interface LiveTables {
  live_changes: {
    id: Id;
    detector_id: number;
    number: number;
    previous: number | null;
    cause: LiveCause;
    actor: string | null;
    note: string;
    at: Now;
  };
  batches: {
    id: Id;
    project_id: number;
    version_id: number | null;
    revision_ids: number[];
    job: string | null;
  };
  alert_rules: AlertRule & { project_id: number; detector: string; through: number };
  alert_windows: Omit<AlertWindow, 'from' | 'to'> & {
    id: Id;
    project_id: number;
    version_id: number;
    first_at: Date;
    last_at: Date;
    closed_at: Now;
  };
  alert_changes: {
    id: Id;
    window_id: number;
    alert: AlertName;
    state: AlertChange['state'];
    at: Now;
    announced: Generated<boolean>;
  };
  deliveries: {
    change_id: number;
    address: string;
    host: string;
    job: Generated<string>;
    state: Generated<Delivery['state']>;
    attempts: Generated<number>;
    problem: string | null;
  };
}
