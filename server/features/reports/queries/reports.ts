import type { Db } from '../../../platform/database/database.js';
import type { AnyReport } from '../report.js';

/** Hold the project's lock on reports from here to `insertReport`. */
export async function nextReportNumber(db: Db, projectId: number): Promise<number> {
  const { last } = await db
    .selectFrom('reports')
    .select((eb) => eb.fn.max<number | null>('number').as('last'))
    .where('project_id', '=', projectId)
    .executeTakeFirstOrThrow();
  return (last ?? 0) + 1;
}

export async function insertReport(
  db: Db,
  projectId: number,
  title: string,
  report: AnyReport,
): Promise<void> {
  await db
    .insertInto('reports')
    .values({ project_id: projectId, number: report.number, title, document: JSON.stringify(report) })
    .execute();
}

export function selectReports(db: Db, projectId: number) {
  return db
    .selectFrom('reports')
    .select(['number', 'title', 'created_at'])
    .where('project_id', '=', projectId)
    .orderBy('number', 'desc')
    .execute();
}

export async function selectReport(
  db: Db,
  projectId: number,
  number: number,
): Promise<AnyReport | undefined> {
  const row = await db
    .selectFrom('reports')
    .select('document')
    .where('project_id', '=', projectId)
    .where('number', '=', number)
    .executeTakeFirst();
  return row && (JSON.parse(row.document) as AnyReport);
}

/** Each label's `label_id` in an export, by its key: its place among the question's labels, counted from 1. */
export async function selectLabelNumbers(db: Db, questionId: number): Promise<Map<number, number>> {
  const rows = await db
    .selectFrom('labels')
    .select('id')
    .where('question_id', '=', questionId)
    .orderBy('id')
    .execute();
  return new Map(rows.map(({ id }, index) => [id, index + 1]));
}
