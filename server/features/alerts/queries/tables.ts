import type { Generated } from 'kysely';
import type { Id, Now } from '../../../platform/database/columns.js';
import type { AlertChange, AlertName, AlertRule, AlertWindow, Delivery } from '../alert.js';

declare module '../../../platform/database/tables.js' {
  interface Tables {
    alert_rules: AlertRule & { project_id: number; detector: string; through: number; reached: Date | null };
    alert_members: {
      project_id: number;
      detector: string;
      interaction_id: number;
      happened_at: Date;
      window_id: number | null;
    };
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
}
