import { sql, type Insertable } from 'kysely';
import { PAGE_SIZE } from '../../core/fields.js';
import type { Db } from './database.js';
import type { Tables } from './tables.js';

export async function insertAudit(db: Db, entry: Insertable<Tables['audit']>): Promise<void> {
  await db.insertInto('audit').values(entry).execute();
}

/** A page of a project's entries, newest first. `serverWide` adds those that belong to no project. */
export async function selectAudit(
  db: Db,
  projectId: number,
  { page, search, serverWide }: { page: number; search: string; serverWide: boolean },
): Promise<{ entries: AuditEntry[]; total: number }> {
  const matching = db
    .selectFrom('audit')
    .where((where) => {
      const own = where('project_id', '=', projectId);
      return serverWide ? own.or('project_id', 'is', null) : own;
    })
    .where(sql<boolean>`strpos(lower(concat_ws(' ', actor, action, subject)), lower(${search})) > 0`);
  const { total } = await matching
    .select(({ fn }) => fn.countAll<number>().as('total'))
    .executeTakeFirstOrThrow();
  const entries = await matching
    .select(['at', 'actor', 'action', 'subject'])
    .orderBy('id', 'desc')
    .limit(PAGE_SIZE)
    .offset((page - 1) * PAGE_SIZE)
    .execute();
  return { entries, total };
}

export interface AuditEntry {
  at: Date;
  actor: string;
  action: string;
  subject: string;
}
