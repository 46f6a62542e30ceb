import { sql } from 'kysely';
import type { Db } from '../../../platform/database/database.js';
import { inFrame, isLabelled, type Results } from '../../evaluation/index.js';
import { hasOutlived, queueableRevisions } from '../../revisions/index.js';

const BATCH = 50_000;

/** An interaction that a queue could hold. */
export interface Candidate {
  revision_id: number;
  results: Results;
  release: string | null;
  complete: boolean;
  labelled: boolean;
  /** None of the earlier draws framed it. */
  unframed: boolean;
  outlived: boolean;
}

/** All candidates, shuffled by `key`. */
export function selectCandidates(
  db: Db,
  where: {
    projectId: number;
    questionId: number;
    versionIds: number[];
    earlierDraws: number[];
    key: string;
    releases?: string[];
  },
): Promise<Candidate[]> {
  const results = where.versionIds.map(
    (id) => sql`(select json_build_object('verdict', verdict, 'score', score)
      from results where version_id = ${id} and revision_id = r.id)`,
  );
  return (
    queueableRevisions(db, where.projectId)
      .select([
        'r.id as revision_id',
        'i.release',
        'r.complete',
        sql<Results>`json_build_array(${sql.join(results)})`.as('results'),
        isLabelled(where.questionId).as('labelled'),
        sql<boolean>`not ${inFrame(where.earlierDraws)}`.as('unframed'),
        hasOutlived(where.projectId).as('outlived'),
      ])
      .$if(where.releases !== undefined, (all) => all.where('i.release', 'in', where.releases ?? []))
      // Ordering by a hash of the user's own ids gives a seed the same draw in any database.
      .orderBy(sql`sha256(convert_to(${`${where.key}:`} || i.external_id, 'UTF8'))`)
      .execute()
  );
}

/** Stores a whole frame: each stratum's revision ids in their shuffled order. */
export async function insertDraw(
  db: Db,
  draw: { queue_id: number; seed: number },
  strata: { name: string; members: number[] }[],
): Promise<void> {
  const { id } = await db.insertInto('draws').values(draw).returning('id').executeTakeFirstOrThrow();
  for (const { name, members } of strata) {
    for (let start = 0; start < members.length; start += BATCH) {
      await sql`insert into draw_members (draw_id, stratum, position, revision_id)
        select ${id}, ${name}, ${start} + place, revision_id
        from unnest(${members.slice(start, start + BATCH)}::bigint[]) with ordinality member (revision_id, place)`.execute(
        db,
      );
    }
  }
}
