import type { Generated } from 'kysely';
import type { Id, Now } from '../../../platform/database/columns.js';

declare module '../../../platform/database/tables.js' {
  interface Tables {
    interactions: {
      id: Id;
      project_id: number;
      external_id: string;
      revision: number;
      occurred_at: Date;
      active_at: Date | null;
      arriving_until: Date | null;
      erased_at: Date | null;
      expired: Generated<boolean>;
      expired_at: Date | null;
      merged_into: number | null;
      receipt_keys: number[] | null;
      tenant: string | null;
      release: string | null;
      tools: Generated<string[]>;
    };
    revisions: {
      id: Id;
      interaction_id: number;
      number: number;
      content_hash: string;
      evidence_hash: string;
      sent_hash: string | null;
      other_hashes: string[];
      portable_hash: string | null;
      created_at: Now;
      document: string;
      tenant: string | null;
      release: string | null;
      tools: string[];
      complete: boolean;
      summary: string;
      search_text: string;
    };
    twins: { revision_id: number; first_id: number };
    tools: { project_id: number; name: string };
    totals: { project_id: number; interactions: number; erased: number; reframings: number; revised: number };
  }
}
