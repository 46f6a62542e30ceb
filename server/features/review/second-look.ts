import { may } from '../../core/access.js';
import type { Question } from '../../core/guideline.js';
import type { Scope } from '../../platform/database/scope.js';
import { selectPeople } from '../accounts/index.js';
import { findGuideline, findQuestion } from '../detection/index.js';
import { selectQueueable } from '../interactions/index.js';
import { diffGuidelines } from '../labels/index.js';
import { activeConversationsNotice, nothingToQueue } from './active-conversations.js';
import { selectOutdated, type Outdated } from './queries/second-look.js';
import type { PickedRevision } from './queue-assignment.js';
import { CAUSES, type Cause } from './queue.js';

/** A reviewer's label cannot replace an adjudicated label, so such an item is adjudicated again instead of queued. */
function canQueue({ adjudicated, queued, excluded }: Outdated): boolean {
  return !adjudicated && !queued && !excluded;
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

async function worksAlone({ db, project }: Scope): Promise<boolean> {
  const people = await selectPeople(db);
  return people.filter((person) => may(person, project.id, 'review')).length < 2;
}

export async function picksForSecondLook(scope: Scope, question: string, cause: Cause) {
  const rows = (await selectOutdated(scope.db, await findQuestion(scope, question), cause)).filter(canQueue);
  const stale = rows.filter((row) => row.stale).map((row) => row.interaction_id);
  // Somebody who works alone is the only one who can look again.
  const passOn = cause === 'verdict_shown' && !(await worksAlone(scope));
  // Unless the evidence changed, the labelled revision is queued: that is the one that a draw counts.
  const picks: PickedRevision[] = rows
    .filter((row) => !row.stale || cause === 'verdict_shown')
    .map(({ revision_id, seen_by_id }) => ({
      revisionId: revision_id,
      notFor: passOn ? (seen_by_id ?? undefined) : undefined,
    }));
  if (cause !== 'verdict_shown') {
    for (const revisionId of await selectQueueable(scope.db, scope.project.id, stale))
      picks.push({ revisionId });
  }
  const notice = cause === 'verdict_shown' ? undefined : await activeConversationsNotice(scope, stale);
  if (!picks.length) throw nothingToQueue('No label waits to be queued for this', notice);
  return { picks: picks.map((pick): PickedRevision => ({ ...pick, afresh: true })), notice };
}
