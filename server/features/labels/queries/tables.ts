import type { Generated } from 'kysely';
import type { FailureKind, LabelValue, Source } from '../../../core/label.js';
import type { Id, Now } from '../../../platform/database/columns.js';

declare module '../../../platform/database/tables.js' {
  interface Tables {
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
    retractions: { label_id: number; retracted_at: Now };
  }
}
