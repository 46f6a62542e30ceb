import type { Guideline, Question } from '../../../core/guideline.js';
import type { Db } from '../../../platform/database/database.js';

const GUIDELINE = ['g.number', 'g.prompt', 'g.body', 'g.outcomes', 'g.reasons', 'g.asks_kind'] as const;

export async function insertQuestion(
  db: Db,
  projectId: number,
  name: string,
  guideline: Guideline,
): Promise<{ id: number }> {
  const { id } = await db
    .insertInto('questions')
    .values({ project_id: projectId, name })
    .returning('id')
    .executeTakeFirstOrThrow();
  await insertGuideline(db, id, guideline);
  return { id };
}

export async function insertGuideline(db: Db, questionId: number, guideline: Guideline): Promise<void> {
  const [outcomes, reasons] = [JSON.stringify(guideline.outcomes), JSON.stringify(guideline.reasons)];
  await db
    .insertInto('guidelines')
    .values({ ...guideline, question_id: questionId, outcomes, reasons })
    .execute();
}

/** A project's questions, or just the one called `name`. */
export async function selectQuestions(db: Db, projectId: number, name?: string): Promise<Question[]> {
  const rows = await db
    .selectFrom('questions as q')
    .innerJoin('guidelines as g', 'g.question_id', 'q.id')
    .distinctOn('q.id')
    .select(['q.id', 'q.name', 'q.anonymous', ...GUIDELINE])
    .where('q.project_id', '=', projectId)
    .$if(name !== undefined, (query) => query.where('q.name', '=', name ?? ''))
    .orderBy('q.id')
    .orderBy('g.number', 'desc')
    .execute();
  return rows.map(({ id, name, anonymous, ...guideline }) => ({ id, name, anonymous, guideline }));
}

/** Oldest first. */
export function selectGuidelines(db: Db, questionId: number): Promise<(Guideline & { created_at: Date })[]> {
  return db
    .selectFrom('guidelines as g')
    .select([...GUIDELINE, 'g.created_at'])
    .where('g.question_id', '=', questionId)
    .orderBy('g.number')
    .execute();
}

export async function updateAnonymous(db: Db, questionId: number, anonymous: boolean): Promise<void> {
  await db.updateTable('questions').set({ anonymous }).where('id', '=', questionId).execute();
}
