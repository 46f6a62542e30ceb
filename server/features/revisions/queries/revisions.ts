import { sql } from 'kysely';
import { readDocument, type Interaction } from '../../../core/interaction.js';
import { groupBy } from '../../../core/lists.js';
import type { Erasure } from '../../../core/privacy.js';
import { storable } from '../../../core/text.js';
import { anyId } from '../../../platform/database/any-id.js';
import type { Db } from '../../../platform/database/database.js';
import { chunks } from '../../../platform/database/scope.js';
import { isActive, isArriving, isQuiet } from './arriving.js';
import { isLargeRecord } from './large-records.js';
import { ownFamily } from './aliases.js';

/** When the revision `r` of the interaction `i` lost its content, if it has. After expiry, later ones can have some. */
export const erasedAt = sql<Date | null>`coalesce(i.erased_at,
  case when i.expired_at is not null and r.document = '' then i.expired_at end)`;

export interface RevisionRef {
  id: number;
  interaction_id: number;
  external_id: string;
  number: number;
  content_hash: string;
  evidence_hash: string;
}

/** The revisions stored under exactly these ids, oldest first. Aliases are not followed. */
export async function selectRevisionHistories(
  db: Db,
  projectId: number,
  ids: string[],
): Promise<Map<string, RevisionRef[]>> {
  const rows = await db
    .selectFrom('interactions as i')
    .innerJoin('revisions as r', 'r.interaction_id', 'i.id')
    .select(['i.external_id', 'r.id', 'r.interaction_id', 'r.number', 'r.content_hash', 'r.evidence_hash'])
    .where('i.project_id', '=', projectId)
    .where('i.external_id', '=', sql<string>`any(${ids.map(storable)}::text[])`)
    .orderBy('r.number')
    .execute();
  return groupBy(rows, ({ external_id }) => external_id);
}

export interface Revision extends RevisionRef {
  /** The number of the last revision under this id. */
  current: number;
  /** It has no events if it is erased. It is parsed on first use, which a page leaves to a helper. */
  interaction: Interaction;
  /** The same as JSON text. */
  document: string;
  erased?: Erasure;
  /** The span of a call that it is flagged for may still come. */
  arriving: boolean;
  /** The id of the interaction that this one has become part of. */
  mergedInto?: string;
}

/**
 * The interaction's current revision, unless `number` names another. An alias gives the current revision of
 * the interaction that it was merged into. With a number it gives its own revision, because labels and queue
 * items refer to that.
 */
export async function selectRevision(
  db: Db,
  projectId: number,
  externalId: string,
  number?: number,
): Promise<Revision | undefined> {
  const row = await db
    .selectFrom('interactions as i')
    .innerJoin('revisions as r', 'r.interaction_id', 'i.id')
    .leftJoin('interactions as m', 'm.id', 'i.merged_into')
    .select(['i.external_id', 'r.id', 'r.interaction_id', 'r.number', 'r.content_hash', 'r.evidence_hash'])
    .select([
      'i.revision as current',
      'r.document',
      erasedAt.as('erased_at'),
      'i.expired',
      sql<boolean>`coalesce(${isArriving}, false)`.as('arriving'),
      'm.external_id as mergedInto',
    ])
    .where('i.project_id', '=', projectId)
    .where('i.external_id', '=', storable(externalId))
    .where('r.number', '=', number ?? sql.ref<number>('i.revision'))
    .executeTakeFirst();
  if (!row) return undefined;
  const { document: stored, erased_at, expired, mergedInto, ...revision } = row;
  if (mergedInto !== null && number === undefined) return selectRevision(db, projectId, mergedInto);
  const document = erased_at ? JSON.stringify({ id: row.external_id, events: [] }) : stored;
  let interaction: Interaction | undefined;
  return {
    ...revision,
    document,
    get interaction() {
      return (interaction ??= readDocument(document));
    },
    ...(erased_at && { erased: { at: erased_at, expired } }),
    ...(mergedInto !== null && { mergedInto }),
  };
}

/** An interaction's key, with a revision's if that is meant in place of the current one. */
export interface Chosen {
  id: number;
  revision_id: number | null;
}

const DOCUMENTS_PER_PAGE = 200;

/**
 * Documents in the order of first import, a page at a time, holding no connection in between. Among all
 * revisions, those of an interaction's aliases come before its own, and `number` counts through both.
 */
export async function* streamDocuments(db: Db, projectId: number, allRevisions: boolean, only?: Chosen[]) {
  for await (const page of only ? chunks(only, DOCUMENTS_PER_PAGE) : everyInteraction(db, projectId)) {
    const order = sql`r.interaction_id = i.id, r.id`;
    // As a subquery with a limit, it is read first, and its revisions are then found by key.
    const chosen = sql<Chosen & { external_id: string }>`(
      select id, external_id, coalesce(revision_id,
        (select r.id from revisions r where r.interaction_id = i.id and r.number = i.revision)) as revision_id
      from unnest(${page.map(({ id }) => id)}::bigint[], ${page.map(({ revision_id }) => revision_id)}::bigint[])
        chosen (id, revision_id) join interactions i using (id) limit ${DOCUMENTS_PER_PAGE})`;
    const rows = await db
      .selectFrom(chosen.as('i'))
      .innerJoin('revisions as r', (join) =>
        allRevisions
          ? join.on(sql<boolean>`r.interaction_id = ${ownFamily}`)
          : join.onRef('r.id', '=', 'i.revision_id'),
      )
      .select(['i.id', 'i.external_id', 'r.id as revision_id'])
      .select(sql<string | null>`case when not ${isLargeRecord} then r.document end`.as('document'))
      .select(sql<boolean>`r.interaction_id <> i.id`.as('merged'))
      .select(sql<number>`row_number() over (partition by i.id order by ${order})`.as('number'))
      .orderBy('i.id')
      .orderBy(order)
      .execute();
    for (const row of rows) {
      const document = row.document ?? (await selectDocuments(db, [row.revision_id])).get(row.revision_id);
      if (document) yield { ...row, document };
    }
  }
}

async function* everyInteraction(db: Db, projectId: number): AsyncGenerator<Chosen[]> {
  for (let after: number | undefined = 0; after !== undefined;) {
    const page: Chosen[] = await db
      .selectFrom('interactions')
      .select(['id', sql<null>`null`.as('revision_id')])
      .where('project_id', '=', projectId)
      .where('id', '>', after)
      .where('merged_into', 'is', null)
      .where('erased_at', 'is', null)
      .orderBy('id')
      .limit(DOCUMENTS_PER_PAGE)
      .execute();
    yield page;
    after = page[DOCUMENTS_PER_PAGE - 1]?.id;
  }
}

/** The current revisions of a project, as `i` and `r`. An alias has none. */
export function currentRevisions(db: Db, projectId: number) {
  return db
    .selectFrom('interactions as i')
    .innerJoin('revisions as r', (join) =>
      join.onRef('r.interaction_id', '=', 'i.id').onRef('r.number', '=', 'i.revision'),
    )
    .where('i.project_id', '=', projectId)
    .where('i.merged_into', 'is', null);
}

/** The revisions that can be shown to a reviewer: not erased, and not of a conversation that is still active. */
export function queueableRevisions(db: Db, projectId: number) {
  return currentRevisions(db, projectId).where('i.erased_at', 'is', null).where(isQuiet);
}

/**
 * Counts the active conversations, which queues do not take yet, in the project or among some of its
 * interactions.
 */
export async function countActiveConversations(db: Db, projectId: number, among?: number[]): Promise<number> {
  const all = currentRevisions(db, projectId)
    .select(db.fn.countAll<number>().as('n'))
    .where('i.erased_at', 'is', null)
    .where(isActive);
  return (await (among ? all.where('i.id', '=', anyId(among)) : all).executeTakeFirstOrThrow()).n;
}

/** The records as JSON text, by revision id. An erased one is empty. */
export async function selectDocuments(db: Db, revisionIds: number[]): Promise<Map<number, string>> {
  if (!revisionIds.length) return new Map();
  const rows = await db
    .selectFrom('revisions')
    .select(['id', 'document'])
    .where('id', '=', anyId(revisionIds))
    .execute();
  return new Map(rows.map(({ id, document }) => [id, document]));
}

/** The given revisions' content, each with its revision id. Erased ones are left out. */
export async function selectInteractions(db: Db, revisionIds: number[]): Promise<[number, Interaction][]> {
  const documents = [...(await selectDocuments(db, revisionIds))].filter(([, document]) => document);
  return documents.map(([id, document]) => [id, readDocument(document)]);
}

/** The opening words of the given revisions, by revision id. */
export async function selectSummaries(db: Db, revisionIds: number[]): Promise<Map<number, string>> {
  if (!revisionIds.length) return new Map();
  const rows = await db
    .selectFrom('revisions')
    .select(['id', 'summary'])
    .where('id', '=', anyId(revisionIds))
    .execute();
  return new Map(rows.map(({ id, summary }) => [id, summary]));
}
