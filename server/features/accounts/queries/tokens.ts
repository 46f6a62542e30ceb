import { sql, type Insertable } from 'kysely';
import type { Db } from '../../../platform/database/database.js';
import { ignoreOutage } from '../../../platform/database/outages.js';
import type { Tables } from '../../../platform/database/tables.js';
import type { Token } from '../account.js';
import { fromNow, NOW } from './clock.js';

/** False if a token in use has the name. */
export async function insertToken(db: Db, token: Insertable<Tables['tokens']>): Promise<boolean> {
  const inserted = await db
    .insertInto('tokens')
    .values(token)
    .onConflict((conflict) => conflict.doNothing())
    .returning('id')
    .execute();
  return inserted.length > 0;
}

export function selectTokens(db: Db, projectId: number): Promise<Token[]> {
  return db
    .selectFrom('tokens as t')
    .leftJoin('reviewers as r', 'r.id', 't.created_by')
    .select(['t.name', 't.scope', 'r.name as created_by', 't.created_at', 't.used_at', 't.revoked_at'])
    .where('t.project_id', '=', projectId)
    .orderBy(sql`t.revoked_at is not null`)
    .orderBy('t.id', 'desc')
    .execute();
}

/** Use is noted once a minute at most, so that a busy exporter does not write with every request. */
export async function selectTokenForUse(db: Db, hash: string) {
  const token = await db
    .selectFrom('tokens as t')
    .innerJoin('projects as p', 'p.id', 't.project_id')
    .select(['t.name', 't.scope', 't.project_id', 'p.name as project'])
    .select((is) => is('t.used_at', '>', fromNow(-60)).as('noted'))
    .where('t.hash', '=', hash)
    .where('t.revoked_at', 'is', null)
    .executeTakeFirst();
  if (token && !token.noted) {
    await db
      .updateTable('tokens')
      .set({ used_at: NOW })
      .where('hash', '=', hash)
      .execute()
      .catch(ignoreOutage);
  }
  return token;
}

function revoking(db: Db) {
  return db
    .updateTable('tokens')
    .set({ revoked_at: NOW })
    .where('revoked_at', 'is', null)
    .returning(['project_id', 'name']);
}

export async function revokeNamedToken(db: Db, projectId: number, name: string): Promise<boolean> {
  const revoked = await revoking(db).where('project_id', '=', projectId).where('name', '=', name).execute();
  return revoked.length > 0;
}

export function revokeTokensBy(db: Db, accountId: number, exceptProjects: number[]) {
  const query = revoking(db).where('created_by', '=', accountId);
  return (exceptProjects.length ? query.where('project_id', 'not in', exceptProjects) : query).execute();
}
