import { sql } from 'kysely';
import { anyId } from '../../../platform/database/any-id.js';
import type { Db } from '../../../platform/database/database.js';
import { isSettled } from '../../revisions/index.js';
import { FINDINGS_PER_PAGE, GROUPS_PER_PAGE, type GapGroup } from '../inbox-filter.js';
import { equalOrNull } from './inbox.js';

/** The versions' abstentions `g`, on any revision `r` of a settled interaction `i` that can still get evidence. */
function abstentions(versionIds: number[]) {
  return sql`findings g
    join revisions r on r.id = g.revision_id
    join interactions own on own.id = r.interaction_id
    join interactions i on i.id = coalesce(own.merged_into, own.id)
    where g.version_id = ${anyId(versionIds)} and g.cause is not null and i.erased_at is null and ${isSettled}`;
}

const isCurrentRevision = sql`(r.interaction_id = i.id and r.number = i.revision)`;

export interface GapRow {
  cause: string;
  tool: string | null;
  release: string | null;
  /** Interactions whose current revision lacks the evidence. */
  waiting: number;
  /** Interactions that lacked it earlier, and that the detector can now decide. */
  cleared: number;
  latest: Date;
  groups: number;
}

/** The groups with the most waiting interactions come first. */
export async function selectGapGroups(db: Db, versionIds: number[], page: number): Promise<GapRow[]> {
  const { rows } = await sql<GapRow>`
    select cause, tool, release, count(*) filter (where waiting) as waiting, count(*) filter (where cleared) as cleared,
      coalesce(max(occurred_at) filter (where waiting), max(occurred_at)) as latest, count(*) over () as groups
    from (
      select g.cause, g.tool, r.release, i.occurred_at, bool_or(${isCurrentRevision}) as waiting,
        bool_and(case when ${isCurrentRevision} then false else (
          select x.undecided_claims = 0 from revisions c join results x on x.revision_id = c.id
          where c.interaction_id = i.id and c.number = i.revision and x.version_id = g.version_id) end) as cleared
      from ${abstentions(versionIds)}
      group by 1, 2, 3, i.id
    ) items
    where waiting or cleared
    group by 1, 2, 3 order by waiting desc, latest desc, 1, 2, 3
    limit ${GROUPS_PER_PAGE} offset ${(page - 1) * GROUPS_PER_PAGE}`.execute(db);
  return rows;
}

interface GapItemRow {
  interaction: string;
  revision_id: number;
  summary: string;
  occurred_at: Date;
  version_id: number;
  position: number;
  total: number;
}

/** Newest first, each with a finding from the first of the versions that has one. */
export async function selectGapItems(db: Db, versionIds: number[], group: GapGroup): Promise<GapItemRow[]> {
  const { rows } = await sql<GapItemRow>`
    select *, count(*) over () as total from (
      select distinct on (i.id) i.external_id as interaction, g.revision_id, r.summary, i.occurred_at,
        g.version_id, g.position
      from ${abstentions(versionIds)} and ${isCurrentRevision} and ${equalOrNull('g.cause', group.cause)}
        and ${equalOrNull('g.tool', group.tool)} and ${equalOrNull('r.release', group.release)}
      order by i.id, array_position(${versionIds}::int[], g.version_id), g.position
    ) items
    order by occurred_at desc, revision_id
    limit ${FINDINGS_PER_PAGE} offset ${(group.page - 1) * FINDINGS_PER_PAGE}`.execute(db);
  return rows;
}
