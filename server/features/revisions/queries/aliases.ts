import { sql } from 'kysely';
import type { Erasure } from '../../../core/privacy.js';
import { storable } from '../../../core/text.js';
import type { Db } from '../../../platform/database/database.js';
import type { RevisionRef } from './revisions.js';

/** An interaction together with those that were merged into it. */
export interface Family {
  /** The row id and the public id of the interaction that the others were merged into. */
  head: number;
  id: string;
  erased?: Erasure;
  /** The aliases' revisions, then its own; so the last is the current one. */
  revisions: (RevisionRef & Hashes)[];
}

export interface Hashes {
  content_hash: string;
  evidence_hash: string;
  /** The content without the receipts that were joined to it. */
  sent_hash: string;
  /** The hashes that it had before masking, or got by masking after it was stored. */
  other_hashes: string[];
  /** The content without the tokens of secrets, if it has any. A label file names the revision by it. */
  portable_hash: string | null;
}

/** For `column = ${ownFamily}`: the interaction `i` and its aliases. */
export const ownFamily = sql`any(i.id || array(select id from interactions where merged_into = i.id))`;

/** For `where(column, 'in', familyIds(ids))`: these interactions, what they were merged into, and its aliases. */
export function familyIds(ids: number[]) {
  return sql<number>`(
    with heads as (select coalesce(merged_into, id) as id from interactions where id = any(${ids}::bigint[]))
    select id from heads union all select a.id from interactions a join heads on a.merged_into = heads.id
  )`;
}

/** The family that each of the ids belongs to, by that id. Unknown ids are left out. */
export async function selectFamilies(db: Db, projectId: number, ids: string[]): Promise<Map<string, Family>> {
  type Named = { name: string; head: number; id: string; erased_at: Date | null; expired: boolean };
  // The limits make each step a look-up by key. During an import, statistics would suggest reading the whole project.
  const { rows: named } = await sql<Named>`
    select name, h.id as head, h.external_id as id, h.erased_at, h.expired
    from unnest(${ids.map(storable)}::text[]) name,
      lateral (select id, merged_into from interactions where project_id = ${projectId} and external_id = name limit 1) i,
      lateral (select * from interactions where id = coalesce(i.merged_into, i.id) limit 1) h`.execute(db);
  if (!named.length) return new Map();
  const byHead = new Map<number, Family>(
    named.map(({ head, id, erased_at, expired }) => [
      head,
      { head, id, revisions: [], ...(erased_at && { erased: { at: erased_at, expired } }) },
    ]),
  );
  const rows = await db
    .selectFrom('interactions as i')
    .innerJoin('revisions as r', 'r.interaction_id', 'i.id')
    .select(['i.external_id', 'r.id', 'r.interaction_id', 'r.number', 'r.content_hash', 'i.merged_into'])
    .select(['r.evidence_hash', 'r.other_hashes', 'r.portable_hash'])
    .select(sql<string>`coalesce(r.sent_hash, r.content_hash)`.as('sent_hash'))
    .where('i.id', 'in', familyIds([...byHead.keys()]))
    .orderBy(sql`i.merged_into is null, r.id`)
    .execute();
  for (const { merged_into, ...revision } of rows) {
    byHead.get(merged_into ?? revision.interaction_id)?.revisions.push(revision);
  }
  return new Map(named.map(({ name, head }) => [name, byHead.get(head) as Family]));
}

/** Makes `from` and its own aliases aliases of `into`. */
export async function updateAliases(db: Db, from: number, into: number): Promise<void> {
  await db
    .updateTable('interactions')
    .set({ merged_into: into, receipt_keys: [] })
    .where((eb) => eb.or([eb('id', '=', from), eb('merged_into', '=', from)]))
    .execute();
}

/** The labels `l`, each with its interaction as `alias` if that was merged. No other interaction is read. */
export const labelsWithAliases = sql`labels l
  left join interactions alias on alias.id = l.interaction_id and alias.merged_into is not null`;
