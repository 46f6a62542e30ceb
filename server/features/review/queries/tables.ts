import type { Generated } from 'kysely';
import type { Guideline } from '../../../core/guideline.js';
import type { FailureKind, LabelValue, Source } from '../../../core/label.js';
import type { Origin } from '../queue.js';
import type { Id, Jsonb, Now } from '../../../platform/database/columns.js';

export interface ReviewTables {
  projects: { id: Id; name: string; created_at: Now };
  questions: { id: Id; project_id: number; name: string; anonymous: Generated<boolean> };
  guidelines: {
    question_id: number;
    number: number;
    prompt: string;
    body: string;
    outcomes: Jsonb<Guideline['outcomes']>;
    reasons: Jsonb<Guideline['reasons']>;
    asks_kind: Generated<boolean>;
    created_at: Now;
  };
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
  labels: {
    id: Id;
    question_id: number;
    guideline_number: number;
    interaction_id: number;
    revision_id: number;
    reviewer_id: number;
    source: Source;
    label: LabelValue;
    reason: string | null;
    note: string | null;
    event: number | null;
    missed_claims: number[];
    queue: string | null;
    routed_by: string[];
    on_screen: string[];
    verdict_shown: boolean;
    adjudicated: boolean;
    seconds: number | null;
    other_problem: Generated<boolean>;
    failure_kind: FailureKind | null;
    labelled_at: Date;
    recorded_at: Now;
  };
  practice: { reviewer_id: number; number: number; answer: string | null };
  retractions: { label_id: number; retracted_at: Now };
}
