import type { Verdict } from '../../../core/result.js';
import type { Id, Now } from '../../../platform/database/columns.js';

export interface MeasurementTables {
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
  };
  draws: { id: Id; queue_id: number; seed: number; created_at: Now };
  draw_members: { draw_id: number; stratum: string; position: number; revision_id: number };
  reports: { project_id: number; number: number; title: string; document: string; created_at: Now };
}
