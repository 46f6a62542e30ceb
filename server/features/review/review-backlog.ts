import type { Scope } from '../../platform/database/scope.js';
import { countDisputes } from './disputes.js';
import type { ReferralOrExclusion } from './queries/skip-exclude-refer.js';
import type { QueueInProgress } from './queue.js';
import { listProgress, listReferrals, paceOf, type Pace } from './queues.js';

/** The review work in a project, as one person sees it. */
export interface ReviewBacklog {
  queues: QueueInProgress[];
  pace: Pace;
  disputes: { question: string; n: number }[];
  referrals: ReferralOrExclusion[];
}

/** Disputes and questions to an engineer reveal other people's answers, so only an admin gets them. */
export async function reviewBacklogOf(
  scope: Scope,
  reviewer: string,
  admin: boolean,
): Promise<ReviewBacklog> {
  return {
    queues: await listProgress(scope, reviewer),
    pace: await paceOf(scope, reviewer),
    disputes: admin ? await countDisputes(scope) : [],
    referrals: admin ? await listReferrals(scope) : [],
  };
}
