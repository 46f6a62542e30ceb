import type { Generated } from 'kysely';
import type { Guideline } from '../../../core/guideline.js';
import type { Verdict } from '../../../core/result.js';
import type { Id, Jsonb, Now } from '../../../platform/database/columns.js';
import type { FindingGroupKey } from '../finding-groups.js';
import type { LiveCause } from '../live-change.js';

declare module '../../../platform/database/tables.js' {
  interface Tables {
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
    detectors: { id: Id; project_id: number; question_id: number; name: string; live_number: number | null };
    detector_versions: {
      id: Id;
      detector_id: number;
      number: number;
      kind: string | null;
      logic_revision: number | null;
      source: string | null;
      hash: string;
      description: string;
      created_at: Now;
    };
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
    results: {
      version_id: number;
      revision_id: number;
      verdict: Verdict;
      score: number;
      claims: number;
      unsupported_claims: number;
      undecided_claims: number;
      claim_tools: (string | null)[] | null;
      claim_verdicts: Verdict[] | null;
      detail: string;
      copied: Generated<boolean>;
    };
    findings: FindingGroupKey & { version_id: number; revision_id: number };
    batches: {
      id: Id;
      project_id: number;
      version_id: number | null;
      revision_ids: number[];
      job: string | null;
    };
    replies: {
      project_id: number;
      hash: string;
      revision_ids: number[];
      reply: string | null;
      expires_at: Date | null;
    };
    remote_queue: {
      version_id: number;
      revision_id: number;
      live: boolean;
      due_at: Now;
      place: Generated<number>;
    };
    remote_states: {
      detector_id: number;
      day: Date | null;
      live_calls: number;
      paused_until: Date | null;
      problem: string | null;
      problem_at: Date | null;
    };
    day_summaries: { project_id: number; day: Date; name: string; counts: Jsonb<unknown[]> };
    changed_days: { id: Id; project_id: number; day: Date };
  }
}
