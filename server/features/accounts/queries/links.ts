import type { Insertable } from 'kysely';
import type { Db } from '../../../platform/database/database.js';
import type { Tables } from '../../../platform/database/tables.js';
import type { Link } from '../account.js';
import { fromNow, NOW } from './clock.js';

export type NewLink = Omit<Insertable<Tables['links']>, 'expires_at'>;

/** Returns when it expires. */
export async function insertLink(db: Db, link: NewLink, seconds: number): Promise<Date> {
  await db.deleteFrom('links').where('expires_at', '<', NOW).execute();
  const { expires_at } = await db
    .insertInto('links')
    .values({ ...link, expires_at: fromNow(seconds) })
    .returning('expires_at')
    .executeTakeFirstOrThrow();
  return expires_at;
}

function unexpired(db: Db) {
  return db
    .selectFrom('links as l')
    .leftJoin('projects as p', 'p.id', 'l.project_id')
    .select(['l.id', 'l.kind', 'l.name', 'l.project_id', 'p.name as project', 'l.role', 'l.created_by'])
    .select('l.expires_at')
    .where('l.expires_at', '>', NOW);
}

export function selectLink(db: Db, hash: string): Promise<Link | undefined> {
  return unexpired(db).where('l.hash', '=', hash).executeTakeFirst();
}

export function selectLinks(db: Db): Promise<Link[]> {
  return unexpired(db).orderBy('l.id').execute();
}

export async function deleteLinks(db: Db, matches: (link: Link) => boolean): Promise<Link[]> {
  const links = (await selectLinks(db)).filter(matches);
  for (const { id } of links) await db.deleteFrom('links').where('id', '=', id).execute();
  return links;
}
