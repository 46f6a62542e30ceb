import { may } from '../../core/access.js';
import type { Question } from '../../core/guideline.js';
import type { Scope } from '../../platform/database/scope.js';
import { selectPeople } from '../accounts/index.js';
import { findGuideline, findQuestion } from '../detection/index.js';
import { selectQueueable } from '../interactions/index.js';
import { diffGuidelines } from '../labels/index.js';
import { activeConversationsNotice, nothingToQueue } from './active-conversations.js';
import { listDisputes } from './disputes.js';
import { selectOutdated, type Outdated } from './queries/second-look.js';
import type { PickedRevision } from './queue-assignment.js';
import { CAUSES, isFinished, type Cause } from './queue.js';
import { listQueues, withProgress } from './queues.js';

function canQueue({ queued, excluded }: Outdated): boolean {
  return !queued && !excluded;
}

export interface SecondLook {
  cause: Cause;
  rows: Outdated[];
  queueable: number;
}

/** The causes that apply to some label, and how the guideline differs from the oldest one in use. */
export async function listSecondLooks(scope: Scope, question: Question) {
  const groups: SecondLook[] = [];
  for (const cause of CAUSES) {
    const rows = await selectOutdated(scope.db, question, cause);
    if (rows.length) groups.push({ cause, rows, queueable: rows.filter(canQueue).length });
  }
  const oldest = groups
    .flatMap(({ rows }) => rows)
    .reduce((least, row) => Math.min(least, row.guideline), question.guideline.number);
  return { groups, diff: diffGuidelines(await findGuideline(scope, question, oldest), question.guideline) };
}

/** The work that is left although no label may be outdated: a second look with answers missing, and disputes. */
export async function unfinishedWork(scope: Scope, reviewer: string, question: Question) {
  const queues = [];
  for (const queue of await listQueues(scope)) {
    if (queue.strategy === 'second_look' && queue.question_id === question.id && !queue.closed)
      queues.push(await withProgress(scope, reviewer, queue));
  }
  return {
    queues: queues.filter((queue) => !isFinished(queue)),
    disputes: (await listDisputes(scope, question)).length,
  };
}

export type UnfinishedWork = Awaited<ReturnType<typeof unfinishedWork>>;

async function worksAlone({ db, project }: Scope): Promise<boolean> {
  const people = await selectPeople(db);
  return people.filter((person) => may(person, project.id, 'review')).length < 2;
}

/** Without `reviewers`, each item gets as many as it had before. One blind label makes up for a verdict in view. */
export async function picksForSecondLook(scope: Scope, question: string, cause: Cause, reviewers?: number) {
  const rows = (await selectOutdated(scope.db, await findQuestion(scope, question), cause)).filter(canQueue);
  const blind = cause === 'verdict_shown';
  // Somebody who works alone is the only one who can look again.
  const passOn = blind && !(await worksAlone(scope));
  // Unless the evidence changed, the labelled revision is queued: that is the one that a draw counts.
  const stale = new Set(rows.filter((row) => row.stale && !blind).map((row) => row.interaction_id));
  const queueable = new Set(await selectQueueable(scope.db, scope.project.id, [...stale]));
  const picks = rows.flatMap((row): PickedRevision[] => {
    const renewed = stale.has(row.interaction_id);
    if (renewed && !queueable.has(row.current_revision_id)) return [];
    return [
      {
        revisionId: renewed ? row.current_revision_id : row.revision_id,
        reviewers: reviewers ?? (blind ? 1 : row.reviewers),
        notFor: passOn ? (row.seen_by_id ?? undefined) : undefined,
        afresh: true,
      },
    ];
  });
  const notice = await activeConversationsNotice(scope, [...stale]);
  if (!picks.length) throw nothingToQueue('No label waits to be queued for this', notice);
  return { picks, notice };
}
