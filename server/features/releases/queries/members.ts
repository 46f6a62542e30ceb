import { sql } from 'kysely';
import type { Result, Verdict } from '../../../core/result.js';
import type { Db } from '../../../platform/database/database.js';
import { countingVersion } from '../../detection/index.js';
import { isSettled } from '../../revisions/index.js';
import type { Reference } from '../sample.js';

/** An interaction of a release, with the version's result on it. */
export interface Member extends Reference {
  key: number;
  revision_id: number;
  erased: boolean;
  verdict: Verdict | null;
  score: number | null;
  claims: number | null;
  undecided_claims: number | null;
  /** Of a flag's first finding. */
  reason: string | null;
}

/** In the order of a hash, so that the first of them are a fair sample. */
export async function selectMembers(db: Db, projectId: number, release: string, versionId: number) {
  const { rows } = await sql<Omit<Member, 'reason'> & { detail: string | null }>`
    select i.id as key, i.external_id as interaction, i.revision, r.id as revision_id, i.erased_at is not null as erased,
      x.verdict, x.score, x.claims, x.undecided_claims, case when x.verdict = 'unsupported' then x.detail end as detail
    from interactions i join revisions r on r.interaction_id = i.id and r.number = i.revision
    left join results x on x.revision_id = r.id and x.version_id = ${countingVersion(versionId)}
    where i.project_id = ${projectId} and i.release = ${release} and i.merged_into is null and ${isSettled}
    order by sha256(convert_to(i.external_id, 'UTF8'))`.execute(db);
  return rows.map(({ detail, ...member }): Member => {
    const findings = detail ? (JSON.parse(detail) as Pick<Result, 'findings'>).findings : [];
    return { ...member, reason: findings[0]?.reason ?? null };
  });
}
