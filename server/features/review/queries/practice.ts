import { sql } from 'kysely';
import type { Db } from '../../../platform/database/database.js';
import { ensureReviewer, reviewerNamed } from '../../accounts/index.js';

/** The answers by item number. Null for an item that was skipped. */
export async function selectPractice(db: Db, reviewer: string): Promise<Map<number, string | null>> {
  const rows = await db
    .selectFrom('practice')
    .select(['number', 'answer'])
    .where('reviewer_id', '=', reviewerNamed(db, reviewer))
    .execute();
  return new Map(rows.map(({ number, answer }) => [number, answer]));
}

/** Only the first answer to an item is kept. */
export async function insertPractice(
  db: Db,
  reviewer: string,
  numbers: number[],
  answer: string | null,
): Promise<void> {
  const reviewer_id = await ensureReviewer(db, reviewer);
  await db
    .insertInto('practice')
    .values(numbers.map((number) => ({ reviewer_id, number, answer })))
    .onConflict((conflict) =>
      conflict
        .columns(['reviewer_id', 'number'])
        .doUpdateSet({ answer: sql`coalesce(practice.answer, excluded.answer)` }),
    )
    .execute();
}
