import { sql, type SqlBool } from 'kysely';
import type { Version } from '../model/detector.js';
import { PAGE_SIZE, type Facets, type Filter, type Listed } from '../model/listing.js';
import { spanOf } from '../model/rates.js';
import type { Verdict } from '../model/result.js';
import { storable } from '../model/text.js';
import { anyId } from './any-id.js';
import type { Db } from './database.js';
import { labelsInForce } from './in-force.js';
import { claimsByTool } from './monitor/rates.js';
import { stands } from './retractions.js';
import { currentRevisions, queueableRevisions } from './revisions.js';

const MAX_FACET_VALUES = 300;

type Narrowing = Omit<Filter, 'page'>;

/** With a label in the filter, rows show the labelled revision, so that they match an evaluation's table. */
function matchingRows(db: Db, projectId: number, version: Version, filter: Narrowing) {
  const byLabel = filter.label !== undefined && filter.label !== 'none';
  const verdict = verdictAt(filter.threshold, byLabel);
  const query = db
    .selectFrom('interactions as i')
    .leftJoin(labelsInForce(version.questionId), 'f.interaction_id', 'i.id')
    .innerJoin('revisions as r', (join) =>
      byLabel
        ? join.onRef('r.id', '=', 'f.revision_id')
        : join.onRef('r.interaction_id', '=', 'i.id').onRef('r.number', '=', 'i.revision'),
    )
    .leftJoin('results as x', (join) =>
      join.onRef('x.revision_id', '=', 'r.id').on('x.version_id', '=', version.id),
    )
    .where('i.project_id', '=', projectId)
    .where('i.merged_into', 'is', null)
    .where((eb) => {
      const all = terms(filter.q ?? '').map((term) => sql<SqlBool>`strpos(r.search_text, ${term}) > 0`);
      if (filter.label) all.push(labelCondition(filter.label));
      if (filter.verdict) all.push(sql`${verdict} = ${filter.verdict}`);
      if (filter.tool) all.push(sql`${storable(filter.tool)} = any(r.tools)`);
      if (filter.release) all.push(sql`r.release = ${storable(filter.release)}`);
      if (filter.tenant) all.push(sql`r.tenant = ${storable(filter.tenant)}`);
      return eb.and([...all, ...rateConditions(filter)]);
    });
  return { matching: query, verdict };
}

/** What narrows the list to the interactions behind a rate. */
function rateConditions({ claim, claim_tool: tool, without, ...times }: Narrowing) {
  const { from, to } = spanOf(times);
  const all = [];
  if (from) all.push(sql<SqlBool>`i.occurred_at >= ${from}`);
  if (to) all.push(sql<SqlBool>`i.occurred_at < ${to}`);
  if (without && without !== 'claim_tool') all.push(sql<SqlBool>`${sql.ref(`r.${without}`)} is null`);
  const onTool = [
    ...(tool ? [sql`and c.tool = ${storable(tool)}`] : []),
    ...(without === 'claim_tool' ? [sql`and c.tool is null`] : []),
  ];
  if (claim || onTool.length) {
    const counted = sql.ref(`c.${!claim || claim === 'any' ? 'claims' : claim}`);
    all.push(
      sql<SqlBool>`exists (select from ${claimsByTool} where ${counted} > 0 ${sql.join(onTool, sql` `)})`,
    );
  }
  return all;
}

/** The keys of up to `limit` interactions that match, newest first. */
export async function selectMatching(
  db: Db,
  projectId: number,
  version: Version,
  filter: Narrowing,
  limit: number,
): Promise<number[]> {
  const { matching } = matchingRows(db, projectId, version, filter);
  const rows = await matching
    .select('i.id')
    .orderBy('i.occurred_at', 'desc')
    .orderBy('i.id', 'desc')
    .limit(limit)
    .execute();
  return rows.map(({ id }) => id);
}

/** The current revisions of those of the interactions that can be queued, in the order given. */
export async function selectQueueable(
  db: Db,
  projectId: number,
  interactionIds: number[],
): Promise<number[]> {
  const rows = await queueableRevisions(db, projectId)
    .select(['i.id', 'r.id as revision_id'])
    .where('i.id', '=', anyId(interactionIds))
    .execute();
  const revisions = new Map(rows.map(({ id, revision_id }) => [id, revision_id]));
  return interactionIds.flatMap((id) => revisions.get(id) ?? []);
}

export async function selectListing(
  db: Db,
  projectId: number,
  version: Version,
  filter: Filter,
): Promise<{ total: number; interactions: Listed[] }> {
  const { matching, verdict } = matchingRows(db, projectId, version, filter);
  const { total } = await matching.select(db.fn.countAll<number>().as('total')).executeTakeFirstOrThrow();
  const rows = await matching
    .select([
      // A labelled revision may be an alias's, and its number means something only with that id.
      sql<string>`(select external_id from interactions where id = r.interaction_id)`.as('id'),
      sql<boolean>`i.erased_at is not null`.as('erased'),
      'r.number as revision',
      'i.occurred_at',
      'r.summary',
      'r.release',
      'r.tenant',
      'f.label',
      'f.source as label_source',
      sql<boolean>`coalesce(f.disputed, false)`.as('disputed'),
      verdict.as('verdict'),
      'x.score',
    ])
    .orderBy('i.occurred_at', 'desc')
    .orderBy('i.id', 'desc')
    .limit(PAGE_SIZE)
    .offset((filter.page - 1) * PAGE_SIZE)
    .execute();
  return { total, interactions: rows.map((row) => ({ ...row, occurred_at: row.occurred_at.toISOString() })) };
}

function terms(query: string): string[] {
  return [
    ...storable(query)
      .toLowerCase()
      .matchAll(/"([^"]+)"|[^\s"]+/g),
  ].map(([word, phrase]) => phrase ?? word);
}

function labelCondition(label: NonNullable<Filter['label']>) {
  if (label === 'none') return sql<SqlBool>`f.label is null`;
  if (label === 'disputed') return sql<SqlBool>`f.disputed`;
  if (label === 'other_problem') {
    return sql<SqlBool>`exists (select from labels l where l.interaction_id = i.id and l.other_problem
      and ${stands('l.id')}
      and not exists (select from labels later where later.interaction_id = i.id and later.id > l.id
        and (later.question_id, later.reviewer_id) = (l.question_id, l.reviewer_id)
        and ${stands('later.id')}))`;
  }
  if (label !== 'stale') return sql<SqlBool>`f.label = ${label}`;
  return sql<SqlBool>`r.evidence_hash <>
    (select evidence_hash from revisions where interaction_id = i.id and number = i.revision)`;
}

/** The same reading of a result as the evaluation's; a test holds the two together. */
function verdictAt(threshold: number | undefined, missingIsError: boolean) {
  const stored = missingIsError
    ? sql<Verdict | null>`coalesce(x.verdict, 'error')`
    : sql<Verdict | null>`x.verdict`;
  if (threshold === undefined) return stored;
  return sql<Verdict | null>`case
    when x.verdict in ('unsupported', 'supported', 'no_claim') and x.score >= ${threshold} then 'unsupported'
    when x.verdict = 'unsupported' then 'supported'
    else ${stored} end`;
}

export async function selectFacets(db: Db, projectId: number): Promise<Facets> {
  const values = async (expression: string) => {
    const rows = await currentRevisions(db, projectId)
      .select(sql.raw<string | null>(expression).as('value'))
      .distinct()
      .orderBy('value')
      .limit(MAX_FACET_VALUES)
      .execute();
    return rows.flatMap(({ value }) => value ?? []);
  };
  return {
    tool: await values('unnest(r.tools)'),
    release: await values('r.release'),
    tenant: await values('r.tenant'),
  };
}
