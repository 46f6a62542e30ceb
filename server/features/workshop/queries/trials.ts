import type { JudgeDetails } from '../../../core/result.js';
import { anyId } from '../../../platform/database/any-id.js';
import type { Db } from '../../../platform/database/database.js';
import { isLabelled } from '../../evaluation/index.js';
import { currentRevisions } from '../../revisions/index.js';

declare module '../../../platform/database/tables.js' {
  interface Tables {
    consultations: { question_id: number; hash: string };
  }
}

/** By id, the hashes of the revisions that have not been erased. Masking one adds to them. */
export async function selectReadable(db: Db, revisionIds: number[]): Promise<Map<number, string>> {
  const rows = await db
    .selectFrom('revisions as r')
    .select(['r.id', 'r.content_hash', 'r.other_hashes'])
    .where('r.id', '=', anyId(revisionIds))
    .where('r.document', '<>', '')
    .execute();
  return new Map(
    rows.map(({ id, content_hash, other_hashes }) => [id, [content_hash, ...other_hashes].join()]),
  );
}

/** The current revisions that are not erased and have no label on the question, newest first. */
export async function selectNewestUnlabelled(db: Db, projectId: number, questionId: number, limit: number) {
  const rows = await currentRevisions(db, projectId)
    .select(['r.id', 'i.external_id', 'r.content_hash', 'r.other_hashes'])
    .where('i.erased_at', 'is', null)
    .where((eb) => eb.not(isLabelled(questionId)))
    .orderBy('i.id', 'desc')
    .limit(limit)
    .execute();
  return rows.map(({ id, external_id, content_hash, other_hashes }) => ({
    revisionId: id,
    interaction: external_id,
    hashes: [content_hash, ...other_hashes].join(),
  }));
}

/** Records that the held-out half has measured this proposal, and returns how many different ones it has. */
export async function insertConsultation(db: Db, questionId: number, hash: string): Promise<number> {
  await db
    .insertInto('consultations')
    .values({ question_id: questionId, hash })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  const { n } = await db
    .selectFrom('consultations')
    .select(db.fn.countAll<number>().as('n'))
    .where('question_id', '=', questionId)
    .executeTakeFirstOrThrow();
  return n;
}

export async function selectLatestDetails(db: Db, versionId: number, limit: number): Promise<JudgeDetails[]> {
  const rows = await db
    .selectFrom('results')
    .select('detail')
    .where('version_id', '=', versionId)
    .where('copied', '=', false)
    .orderBy('revision_id', 'desc')
    .limit(limit)
    .execute();
  return rows.map(({ detail }) => JSON.parse(detail) as JudgeDetails);
}
