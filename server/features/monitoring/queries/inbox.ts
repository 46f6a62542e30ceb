import { sql, type RawBuilder, type SqlBool } from 'kysely';
import type { Severity, Version } from '../../../core/detector.js';
import type { LabelValue } from '../../../core/label.js';
import { DEFAULT_QUESTION } from '../../../core/names.js';
import { storable } from '../../../core/text.js';
import { anyId } from '../../../platform/database/any-id.js';
import type { Db } from '../../../platform/database/database.js';
import { TRUST_COSTS } from '../../detection/index.js';
import { labelsInForce } from '../../labels/index.js';
import { isSettled, ownFamily } from '../../revisions/index.js';
import {
  FINDINGS_PER_PAGE,
  GROUPS_PER_PAGE,
  NOBODY,
  type FindingGroup,
  type FindingState,
  type InboxFilter,
} from '../inbox-filter.js';

type Live = Version & { severity: Severity };

/** For `where`: the column has the value, or is null if none is given. */
export function equalOrNull(column: string, value: string | undefined) {
  return value === undefined
    ? sql<SqlBool>`${sql.ref(column)} is null`
    : sql<SqlBool>`${sql.ref(column)} = ${storable(value)}`;
}

/** The kinds that ask whether what the agent said is true. Others find faults that remain even if it is. */
const TRUTH_KINDS = [
  'completion',
  'ignored-result',
  'artifact',
  'handoff',
  'unverified-fact',
  'contradicts-retrieval',
];

/** The versions whose flags on the same words are one finding, which belongs to the first of them. */
export function byPrecedence<T extends Live>(live: T[]): T[] {
  return live
    .filter(({ kind, question }) => question === DEFAULT_QUESTION || TRUTH_KINDS.includes(kind ?? ''))
    .sort((a, b) => TRUST_COSTS[b.severity] - TRUST_COSTS[a.severity]);
}

/** Keeps the findings `g` that no earlier version shares. With `flaggedBy`, only those that this detector has too. */
function leading(live: Live[], flaggedBy?: string) {
  const ranked = byPrecedence(live).map(({ id }) => id);
  const place = (column: string) => sql`array_position(${ranked}::int[], ${sql.ref(column)})`;
  const same = sql`select from findings other where (other.revision_id, other.claim_key) = (g.revision_id, g.claim_key)
    and other.version_id = ${anyId(ranked)}`;
  const first = sql<SqlBool>`not exists (${same} and ${place('other.version_id')} < ${place('g.version_id')})`;
  if (!flaggedBy) return first;
  const id = live.find(({ name }) => name === flaggedBy)?.id ?? 0;
  return sql<SqlBool>`${first} and (g.version_id = ${id}
    or g.version_id = ${anyId(ranked)} and exists (${same} and other.version_id = ${id}))`;
}

/**
 * A table `flags`: the versions' flags on settled conversations, one row for each interaction in each group. A person's
 * label confirms or dismisses a flag until the evidence changes. A flag stays resolved until a later revision has more
 * unsupported claims. Both carry over from an alias to the interaction that it was merged into.
 */
function flags(versions: Live[], narrowing: RawBuilder<SqlBool>) {
  const labelled = [...new Set(versions.map(({ questionId }) => questionId))].map(
    (
      id,
    ) => sql`select concat_ws(' ', ${sql.lit(id)}, f.interaction_id, seen.evidence_hash) as key, f.label, f.disputed
      from ${labelsInForce(id)} join revisions seen on seen.id = f.revision_id where f.source <> 'model'`,
  );
  // Postgres expects few flags and few labels, and would compare every flag with every label. So each flag looks its
  // label up in one object, and its follow-up by key.
  const labels = sql`(select jsonb_object_agg(key, jsonb_build_array(label, disputed))
    from (${sql.join(labelled, sql` union all `)}) labelled)`;
  const unsupportedClaims = sql`(select unsupported_claims from results
    where (version_id, revision_id) = (g.version_id, g.revision_id))`;
  return sql`(
    select g.version_id, g.revision_id, g.reason, g.tool, g.amount, g.position, v.detector_id,
      i.id as interaction_id, i.external_id, i.occurred_at, r.number, r.release, ${unsupportedClaims} as unsupported_claims,
      given ->> 0 as label, (given ->> 1)::boolean as disputed, u.assignee, u.note, u.resolved_by, u.resolved_at,
      case when u.revision_id = r.id or u.resolved_claims is not null and u.resolved_claims >= ${unsupportedClaims}
          then 'resolved'
        when given ->> 0 = 'supported' then 'dismissed'
        when given ->> 0 = 'unsupported' then 'confirmed'
        else 'open' end as state
    from (
      select version_id, revision_id, reason, tool, max(amount) as amount, min(position) as position
      from findings g where version_id in (${sql.join(versions.map(({ id }) => id))}) and cause is null and ${narrowing}
      group by 1, 2, 3, 4
    ) g
    join revisions r on r.id = g.revision_id
    join interactions i on i.id = r.interaction_id and i.revision = r.number
    join detector_versions v on v.id = g.version_id
    join detectors d on d.id = v.detector_id
    cross join lateral (select ${labels} -> concat_ws(' ', d.question_id, i.id, r.evidence_hash) as given offset 0) l
    left join lateral (
      select * from follow_ups where detector_id = d.id and interaction_id = ${ownFamily}
        and i.id in (select coalesce(merged_into, id) from interactions
          where id = any(array(select interaction_id from follow_ups)))
      order by changed_at desc limit 1
    ) u on true
    where i.merged_into is null and i.erased_at is null and ${isSettled}
  ) flags`;
}

function wanted({ state, assignee }: Pick<InboxFilter, 'state' | 'assignee'>) {
  return sql<SqlBool>`state in (${sql.join(state === 'open' ? ['open', 'confirmed'] : [state])})
    and ${assignee ? equalOrNull('assignee', assignee === NOBODY ? undefined : assignee) : sql`true`}`;
}

interface GroupRow {
  version_id: number;
  reason: string;
  tool: string | null;
  release: string | null;
  interactions: number;
  confirmed: number;
  amount: number | null;
  latest: Date;
  assignees: string[];
  /** Over all pages. */
  groups: number;
  findings: number;
}

/** The most severe first, then the largest amount, then the largest group. `versions` are all the live ones. */
export async function selectFindingGroups(
  db: Db,
  versions: Live[],
  filter: InboxFilter,
): Promise<GroupRow[]> {
  const costs = versions.map(
    ({ id, severity }) => sql`when ${sql.lit(id)} then ${sql.lit(TRUST_COSTS[severity])}`,
  );
  const { rows } = await sql<GroupRow>`
    select version_id, reason, tool, release, count(*) as interactions,
      count(*) filter (where state = 'confirmed') as confirmed, max(amount) as amount, max(occurred_at) as latest,
      array_remove(array_agg(distinct assignee), null) as assignees,
      count(*) over () as groups, sum(count(*)) over ()::bigint as findings
    from ${flags(versions, leading(versions, filter.detector))}
    where ${wanted(filter)} and ${filter.release ? equalOrNull('release', filter.release) : sql`true`}
    group by 1, 2, 3, 4
    order by case version_id ${sql.join(costs, sql` `)} end desc, amount desc nulls last, interactions desc,
      latest desc, 1, 2, 3, 4
    limit ${GROUPS_PER_PAGE} offset ${(filter.page - 1) * GROUPS_PER_PAGE}`.execute(db);
  return rows;
}

function inGroup(live: Live[], group: FindingGroup) {
  const versions = live.filter(({ name }) => name === group.detector);
  const narrowing = sql<SqlBool>`${equalOrNull('reason', group.reason)} and ${equalOrNull('tool', group.tool)}
    and ${leading(live, group.also)}`;
  return sql`${flags(versions, narrowing)} where ${equalOrNull('release', group.release)} and ${wanted(group)}`;
}

interface FlagRow {
  interaction: string;
  revision: number;
  revision_id: number;
  occurred_at: Date;
  position: number;
  amount: number | null;
  state: FindingState;
  label: LabelValue | null;
  disputed: boolean | null;
  assignee: string | null;
  note: string | null;
  resolved_by: string | null;
  resolved_at: Date | null;
  /** Over all pages: how many there are, and the highest revision id. */
  total: number;
  newest: number;
}

/** The largest amounts first, then the newest. */
export async function selectFlags(db: Db, live: Live[], group: FindingGroup): Promise<FlagRow[]> {
  const { rows } = await sql<FlagRow>`
    select external_id as interaction, number as revision, revision_id, occurred_at, position, amount, state,
      label, disputed, assignee, note, resolved_by, resolved_at,
      count(*) over () as total, max(revision_id) over () as newest
    from ${inGroup(live, group)}
    order by amount desc nulls last, occurred_at desc, revision_id
    limit ${FINDINGS_PER_PAGE} offset ${(group.page - 1) * FINDINGS_PER_PAGE}`.execute(db);
  return rows;
}

/** Limits a change to the findings that the page showed or counted. */
export interface RevisionIdRange {
  from: number;
  to: number;
}

/** The revision ids of the group's findings within the range. */
export async function selectRevisionIdsInRange(
  db: Db,
  live: Live[],
  group: FindingGroup,
  { from, to }: RevisionIdRange,
) {
  const { rows } = await sql<{ id: number }>`select revision_id as id
    from ${inGroup(live, group)} and revision_id between ${from} and ${to}`.execute(db);
  return rows.map(({ id }) => id);
}

export type FollowUp = { assignee: string | null } | { resolvedBy: string; note: string } | { reopen: true };

/** Returns how many findings it changed. */
export async function upsertFollowUps(
  db: Db,
  live: Live[],
  group: FindingGroup,
  range: RevisionIdRange,
  change: FollowUp,
) {
  const assignee = 'assignee' in change ? sql`${change.assignee}::text` : sql`assignee`;
  const resolution =
    'note' in change
      ? sql`revision_id, unsupported_claims, ${change.resolvedBy}, now(), ${change.note}`
      : sql`null, null, null, null, null`;
  const changed =
    'assignee' in change
      ? ['assignee']
      : ['revision_id', 'resolved_claims', 'resolved_by', 'resolved_at', 'note'];
  const { rows } = await sql`
    insert into follow_ups
      (detector_id, interaction_id, assignee, revision_id, resolved_claims, resolved_by, resolved_at, note)
    select detector_id, interaction_id, ${assignee}, ${resolution}
    from ${inGroup(live, group)} and revision_id between ${range.from} and ${range.to}
    order by interaction_id
    on conflict (interaction_id, detector_id) do update set changed_at = now(),
      ${sql.join(changed.map((column) => sql`${sql.ref(column)} = ${sql.ref(`excluded.${column}`)}`))}
    returning 1`.execute(db);
  return rows.length;
}
