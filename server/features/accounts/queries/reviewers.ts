import { LOCAL_REVIEWER } from '../../../core/names.js';
import type { Db } from '../../../platform/database/database.js';

/** Each name's id. A name that is new becomes a reviewer. */
export async function ensureReviewers(db: Db, names: Iterable<string>): Promise<Map<string, number>> {
  // Sorted, so that two writers never wait for each other's names.
  const wanted = [...new Set(names)].sort();
  if (!wanted.length) return new Map();
  const select = () =>
    db.selectFrom('reviewers').select(['name', 'id']).where('name', 'in', wanted).execute();
  let rows = await select();
  if (rows.length < wanted.length) {
    await db
      .insertInto('reviewers')
      .values(wanted.map((name) => ({ name })))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    rows = await select();
  }
  return new Map(rows.map(({ name, id }) => [name, id]));
}

export async function ensureReviewer(db: Db, name: string): Promise<number> {
  return (await ensureReviewers(db, [name])).get(name) as number;
}

/** A reviewer's id as a subquery, so that reading never has to create one. */
export function reviewerNamed(db: Db, name: string) {
  return db.selectFrom('reviewers').select('reviewers.id').where('reviewers.name', '=', name);
}

/** The name that the reviewer `local` goes by: that of the first account, once there is one. */
export async function localName(db: Db): Promise<string> {
  const account = await db
    .selectFrom('accounts')
    .innerJoin('reviewers', 'reviewers.id', 'accounts.id')
    .select('reviewers.name')
    .where('was_local', '=', true)
    .executeTakeFirst();
  return account?.name ?? LOCAL_REVIEWER;
}

/** The projects that hold a label under this name. */
export async function projectsLabelledBy(db: Db, name: string): Promise<number[]> {
  const rows = await db
    .selectFrom('questions')
    .select('project_id')
    .distinct()
    .where((where) =>
      where.exists(
        where
          .selectFrom('labels')
          .select('labels.id')
          .whereRef('labels.question_id', '=', 'questions.id')
          .where('labels.reviewer_id', '=', reviewerNamed(db, name)),
      ),
    )
    .execute();
  return rows.map(({ project_id }) => project_id);
}

/**
 * Labels, skips and leases refer to the row's id, so they get the new name too. Does nothing if the new name
 * is taken.
 */
export async function renameReviewer(db: Db, from: string, to: string): Promise<void> {
  await db
    .updateTable('reviewers')
    .set({ name: to })
    .where('name', '=', from)
    .where((where) => where.not(where.exists(reviewerNamed(db, to))))
    .execute();
}
