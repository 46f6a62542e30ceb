import { sql, type Insertable } from 'kysely';
import type { LabelRecord } from '../../../core/label.js';
import { anyId } from '../../../platform/database/any-id.js';
import type { Db } from '../../../platform/database/database.js';
import type { Tables } from '../../../platform/database/tables.js';
import { familyIds, sameEvidence } from '../../revisions/index.js';
import { givenAt } from './given-at.js';
import { isUnanswered } from './retractions.js';

export type NewLabel = Insertable<Tables['labels']>;

/**
 * A stored label: the exported fields and the database keys. `revision_of` is the interaction id that its revision
 * number belongs to. That differs from `interaction` once the id has become an alias. `given_at` orders labels.
 */
export type StoredLabel = LabelRecord & {
  id: number;
  revision_id: number;
  revision_of: string;
  evidence_hash: string;
  given_at: Date;
};

/** Returns the ids, in order. */
export async function insertLabels(db: Db, labels: NewLabel[]): Promise<number[]> {
  if (!labels.length) return [];
  const rows = await db.insertInto('labels').values(labels).returning('id').execute();
  return rows.map(({ id }) => id).sort((a, b) => a - b);
}

export async function insertRetractions(
  db: Db,
  retractions: Insertable<Tables['retractions']>[],
): Promise<void> {
  if (!retractions.length) return;
  await db
    .insertInto('retractions')
    .values(retractions)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

interface LabelQuery {
  id?: number;
  interactionIds?: number[];
  /** An interaction, with everything that was merged with it. */
  family?: number;
  questionId?: number;
  after?: number;
  limit?: number;
}

/** Labels in the order in which they were stored, undone ones too. */
export async function selectLabels(db: Db, projectId: number, where: LabelQuery): Promise<StoredLabel[]> {
  let query = db
    .selectFrom('labels as l')
    .innerJoin('questions as q', 'q.id', 'l.question_id')
    .innerJoin('interactions as i', 'i.id', 'l.interaction_id')
    .leftJoin('interactions as head', 'head.id', 'i.merged_into')
    .innerJoin('revisions as r', 'r.id', 'l.revision_id')
    .innerJoin('reviewers as p', 'p.id', 'l.reviewer_id')
    .leftJoin('retractions as u', 'u.label_id', 'l.id')
    .select([
      'l.id',
      'l.revision_id',
      'r.evidence_hash',
      givenAt.as('given_at'),
      sql<string>`coalesce(head.external_id, i.external_id)`.as('interaction'),
      'i.external_id as revision_of',
      'l.label',
      'p.name as reviewer',
      'l.reason',
      'l.note',
      'l.labelled_at',
      'q.name as question',
      'l.source',
      'r.number as revision',
      sql<string>`coalesce(r.portable_hash, r.content_hash)`.as('revision_hash'),
      'l.guideline_number as guideline_version',
      'l.event',
      'l.missed_claims',
      'l.queue',
      'l.routed_by',
      'l.on_screen',
      'l.verdict_shown',
      'l.adjudicated',
      'l.seconds',
      'u.retracted_at',
      'l.other_problem',
      'l.failure_kind',
    ])
    .where('q.project_id', '=', projectId)
    .orderBy('l.id');
  const { id, interactionIds, family, questionId, after, limit } = where;
  if (id !== undefined) query = query.where('l.id', '=', id);
  if (interactionIds) query = query.where('l.interaction_id', '=', anyId(interactionIds));
  if (family !== undefined) query = query.where('l.interaction_id', 'in', familyIds([family]));
  if (questionId !== undefined) query = query.where('l.question_id', '=', questionId);
  if (after !== undefined) query = query.where('l.id', '>', after);
  if (limit !== undefined) query = query.limit(limit);
  return (await query.execute()).map((row) => ({
    ...row,
    labelled_at: row.labelled_at.toISOString(),
    retracted_at: row.retracted_at?.toISOString() ?? null,
  }));
}

/** The highest label id, or zero if there are no labels. */
export async function selectLastLabelId(db: Db): Promise<number> {
  const { last } = await db
    .selectFrom('labels')
    .select((eb) => eb.fn.max<number | null>('id').as('last'))
    .executeTakeFirstOrThrow();
  return last ?? 0;
}

export async function answerReferrals(
  db: Db,
  questionId: number,
  revisionId: number,
  labelId: number,
): Promise<void> {
  await db
    .updateTable('referrals')
    .set({ answer_id: labelId })
    .where('question_id', '=', questionId)
    .where(sql<boolean>`${revisionId} = any(${sameEvidence('referrals.revision_id')})`)
    .where(isUnanswered)
    .execute();
}
