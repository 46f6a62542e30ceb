// What a reviewer can do with an item in place of labelling it: skip it, exclude it, or ask an engineer.
import { sql, type Expression } from 'kysely';
import type { Db } from '../../../platform/database/database.js';
import { ensureReviewer, reviewerNamed } from '../../accounts/index.js';
import { isUnanswered } from '../../labels/index.js';
import { sameEvidence } from '../../revisions/index.js';
import type { Queue } from '../queue.js';
import type { ReviewSessionKey } from './items.js';

/** Whether the row of `table` is about the same evidence as that revision. */
const isAbout = (table: string, revision: number | Expression<unknown>) =>
  sql<boolean>`${revision} = any(${sameEvidence(`${table}.revision_id`)})`;

/** Whether the evidence of the revision in that column is excluded from the question. */
export function isExcluded(questionId: number | Expression<unknown>, column: string) {
  return sql<boolean>`exists (select from exclusions
    where question_id = ${questionId} and revision_id = any(${sameEvidence(column)}))`;
}

export async function insertSkip(
  db: Db,
  { queue, reviewer }: ReviewSessionKey,
  position: number,
): Promise<void> {
  await db
    .insertInto('skips')
    .values({ queue_id: queue.id, position, reviewer_id: await ensureReviewer(db, reviewer) })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** All of the reviewer's skips in the queue, unless `position` names one. */
export async function deleteSkips(
  db: Db,
  { queue, reviewer }: ReviewSessionKey,
  position?: number,
): Promise<void> {
  await db
    .deleteFrom('skips')
    .where('queue_id', '=', queue.id)
    .where('reviewer_id', '=', reviewerNamed(db, reviewer))
    .$if(position !== undefined, (query) => query.where('position', '=', position ?? 0))
    .execute();
}

async function keyOf(db: Db, { queue, reviewer }: ReviewSessionKey, revisionId: number) {
  return {
    question_id: queue.question_id,
    revision_id: revisionId,
    reviewer_id: await ensureReviewer(db, reviewer),
  };
}

export async function insertExclusion(
  db: Db,
  session: ReviewSessionKey,
  revisionId: number,
  note: string,
): Promise<void> {
  await db
    .insertInto('exclusions')
    .values({ ...(await keyOf(db, session, revisionId)), note })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** With `reviewer`, it deletes the exclusion only if that reviewer made it. Returns its note. */
export async function deleteExclusion(
  db: Db,
  queue: ReviewSessionKey['queue'],
  revisionId: number,
  reviewer?: string,
): Promise<string | undefined> {
  const deleted = await db
    .deleteFrom('exclusions')
    .where('question_id', '=', queue.question_id)
    .where(isAbout('exclusions', revisionId))
    .$if(reviewer !== undefined, (query) =>
      query.where('reviewer_id', '=', reviewerNamed(db, reviewer ?? '')),
    )
    .returning('note')
    .executeTakeFirst();
  return deleted?.note;
}

export async function upsertReferral(
  db: Db,
  session: ReviewSessionKey,
  revisionId: number,
  note: string,
): Promise<void> {
  const asking = { queue_id: session.queue.id, note, answer_id: null, asked_at: sql<Date>`now()` };
  await db
    .insertInto('referrals')
    .values({ ...(await keyOf(db, session, revisionId)), ...asking })
    .onConflict((conflict) =>
      conflict.columns(['question_id', 'revision_id', 'reviewer_id']).doUpdateSet(asking),
    )
    .execute();
}

/** Returns the question's note. */
export async function deleteReferral(
  db: Db,
  { queue, reviewer }: ReviewSessionKey,
  revisionId: number,
): Promise<string | undefined> {
  const deleted = await db
    .deleteFrom('referrals')
    .where('question_id', '=', queue.question_id)
    .where(isAbout('referrals', revisionId))
    .where('reviewer_id', '=', reviewerNamed(db, reviewer))
    .where(isUnanswered)
    .returning('note')
    .executeTakeFirst();
  return deleted?.note;
}

/** An item that was referred to an engineer or excluded, with who did it and why. */
export interface ReferralOrExclusion {
  queue: string;
  position: number;
  summary: string;
  reviewer: string;
  note: string;
}

/** The questions that wait for an engineer, oldest first. */
export function selectReferrals(
  db: Db,
  projectId: number,
  about?: { question_id: number; revision_id: number },
): Promise<ReferralOrExclusion[]> {
  return db
    .selectFrom('referrals as x')
    .innerJoin('queues as q', 'q.id', 'x.queue_id')
    .innerJoin('queue_items as item', (join) =>
      join.onRef('item.queue_id', '=', 'q.id').onRef('item.revision_id', '=', 'x.revision_id'),
    )
    .innerJoin('revisions as r', 'r.id', 'x.revision_id')
    .innerJoin('interactions as i', 'i.id', 'r.interaction_id')
    .innerJoin('reviewers as p', 'p.id', 'x.reviewer_id')
    .select(['q.name as queue', 'item.position', 'r.summary', 'p.name as reviewer', 'x.note'])
    .where('q.project_id', '=', projectId)
    .where('i.erased_at', 'is', null)
    .where(isUnanswered)
    .where(sql<boolean>`not ${isExcluded(sql`x.question_id`, 'r.id')}`)
    .$if(about !== undefined, (query) =>
      query.where('x.question_id', '=', about?.question_id ?? 0).where(isAbout('x', about?.revision_id ?? 0)),
    )
    .orderBy('x.asked_at')
    .execute();
}

export function selectExclusions(db: Db, queue: Queue): Promise<ReferralOrExclusion[]> {
  return db
    .selectFrom('exclusions as x')
    .innerJoin('queue_items as item', (join) => join.on(isAbout('x', sql`item.revision_id`)))
    .innerJoin('revisions as r', 'r.id', 'x.revision_id')
    .innerJoin('reviewers as p', 'p.id', 'x.reviewer_id')
    .select([sql.val(queue.name).as('queue'), 'item.position', 'r.summary', 'p.name as reviewer', 'x.note'])
    .where('item.queue_id', '=', queue.id)
    .where('x.question_id', '=', queue.question_id)
    .orderBy('item.position')
    .execute();
}
