import { sql } from 'kysely';
import { excerpt, storable } from '../../../core/text.js';
import type { ImportSummary, Rejection } from '../../../importers/upload.js';
import type { Db } from '../../../platform/database/database.js';
import type { ImportKind, ImportRun, ImportState } from '../import-summary.js';

export async function insertImport(
  db: Db,
  projectId: number,
  kind: ImportKind,
  file: string,
): Promise<number> {
  const { id } = await db
    .insertInto('imports')
    .values({ project_id: projectId, kind, file: excerpt(file, 300) })
    .returning('id')
    .executeTakeFirstOrThrow();
  return id;
}

/** Today's row for a source that keeps sending, and how many rejections it has counted. */
export function upsertDailyImport(db: Db, projectId: number, kind: ImportKind, source: string) {
  const day = sql<string>`(now() at time zone 'UTC')::date`;
  return db
    .insertInto('imports')
    .values({ project_id: projectId, kind, file: excerpt(source, 300), state: 'done', day })
    .onConflict((conflict) =>
      conflict.columns(['project_id', 'kind', 'file', 'day']).doUpdateSet({ progressed_at: sql`now()` }),
    )
    .returning(['id', 'rejected'])
    .executeTakeFirstOrThrow();
}

/** Call it in the transaction that stores the batch, so that the counts are of what was committed. */
export async function addToImport(
  db: Db,
  id: number,
  batch: ImportSummary,
  shareRead: number | null,
): Promise<void> {
  await db
    .updateTable('imports')
    .set((eb) => ({
      created: eb('created', '+', batch.created),
      updated: eb('updated', '+', batch.updated),
      unchanged: eb('unchanged', '+', batch.unchanged),
      rejected: eb('rejected', '+', batch.rejected.length),
      share_read: shareRead,
      progressed_at: sql`now()`,
    }))
    .where('id', '=', id)
    .execute();
}

export async function insertRejections(db: Db, importId: number, rejected: Omit<Rejection, 'file'>[]) {
  if (!rejected.length) return;
  const lines = rejected.map(({ line }) => line);
  const messages = rejected.map(({ message }) => storable(message));
  await sql`insert into rejections (import_id, line, message)
    select ${importId}, * from unnest(${lines}::integer[], ${messages}::text[])`.execute(db);
}

export async function endImport(db: Db, id: number, state: ImportState, notice?: string): Promise<void> {
  await db
    .updateTable('imports')
    .set({ state, notice: notice ? storable(notice) : null })
    .where('id', '=', id)
    .execute();
}

export async function updateImportSubject(
  db: Db,
  id: number,
  subject: Pick<ImportRun, 'detector'> | Pick<ImportRun, 'question'>,
): Promise<void> {
  await db.updateTable('imports').set(subject).where('id', '=', id).execute();
}

export async function countImports(db: Db, projectId: number): Promise<number> {
  const { n } = await db
    .selectFrom('imports')
    .select(db.fn.countAll<number>().as('n'))
    .where('project_id', '=', projectId)
    .executeTakeFirstOrThrow();
  return n;
}

/** A killed process cannot record its failure, so an import with no progress for five minutes counts as failed. */
export const isRunning = sql<boolean>`state = 'running' and progressed_at >= now() - interval '5 minutes'`;

/** The newest imports first, or just the one with `id`. */
export function selectImports(
  db: Db,
  projectId: number,
  { id, limit = 1, offset = 0 }: { id?: number; limit?: number; offset?: number },
): Promise<ImportRun[]> {
  const state = sql<ImportState>`case when state = 'running' and not (${isRunning}) then 'failed' else state end`;
  return db
    .selectFrom('imports')
    .select(['id', 'kind', 'file', 'created', 'updated', 'unchanged', 'rejected', 'notice', 'started_at'])
    .select([
      'detector',
      'question',
      'share_read',
      state.as('state'),
      sql<boolean>`day is not null`.as('daily'),
    ])
    .where('project_id', '=', projectId)
    .$if(id !== undefined, (query) => query.where('id', '=', id ?? 0))
    .orderBy('id', 'desc')
    .limit(limit)
    .offset(offset)
    .execute();
}

export async function countRejections(db: Db, importId: number): Promise<number> {
  const { n } = await db
    .selectFrom('rejections')
    .select(db.fn.countAll<number>().as('n'))
    .where('import_id', '=', importId)
    .executeTakeFirstOrThrow();
  return n;
}

export function selectRejections(db: Db, importId: number, limit: number, offset: number) {
  return db
    .selectFrom('rejections')
    .select(['line', 'message'])
    .where('import_id', '=', importId)
    .orderBy('line')
    .orderBy('id')
    .limit(limit)
    .offset(offset)
    .execute();
}
