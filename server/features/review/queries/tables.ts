import type { Generated } from 'kysely';
import type { Id, Now } from '../../../platform/database/columns.js';
import type { Origin } from '../queue.js';

declare module '../../../platform/database/tables.js' {
  interface Tables {
    queues: {
      id: Id;
      project_id: number;
      question_id: number;
      name: string;
      strategy: Origin;
      version_id: number | null;
      against_id: number | null;
      reviewers: number;
      overlap: number;
      unhinted: number;
      closed_at: Date | null;
      created_at: Now;
    };
    queue_items: {
      queue_id: number;
      position: number;
      revision_id: number;
      needed: Generated<number>;
      after_label: Generated<number>;
      not_for: number | null;
      hints: Generated<boolean>;
      known: Generated<boolean>;
    };
    skips: { queue_id: number; position: number; reviewer_id: number; skipped_at: Now };
    leases: {
      queue_id: number;
      reviewer_id: number;
      question_id: number;
      revision_id: number;
      expires_at: Date;
    };
    exclusions: {
      question_id: number;
      revision_id: number;
      reviewer_id: number;
      note: string;
      excluded_at: Now;
    };
    referrals: {
      question_id: number;
      revision_id: number;
      reviewer_id: number;
      queue_id: number;
      note: string;
      asked_at: Now;
      answer_id: number | null;
    };
    practice: { reviewer_id: number; number: number; answer: string | null };
    draws: { id: Id; queue_id: number; seed: number; created_at: Now };
    draw_members: { draw_id: number; stratum: string; position: number; revision_id: number };
  }
}
