import { sql, type Insertable, type Updateable } from 'kysely';
import type { Role } from '../../../core/access.js';
import { anyId } from '../../../platform/database/any-id.js';
import type { Db } from '../../../platform/database/database.js';
import type { Tables } from '../../../platform/database/tables.js';
import { loginOf, type Identity, type Person } from '../account.js';

export type AccountChange = Updateable<Tables['accounts']>;

/** Blocks other changes to accounts until the transaction ends. Projects' lock numbers start at 1. */
export async function lockAccounts(db: Db): Promise<void> {
  await sql`select pg_advisory_xact_lock(0, 0)`.execute(db);
}

export async function hasAccounts(db: Db): Promise<boolean> {
  return Boolean(await db.selectFrom('accounts').select('id').limit(1).executeTakeFirst());
}

export function people(db: Db) {
  return db
    .selectFrom('accounts as a')
    .innerJoin('reviewers as r', 'r.id', 'a.id')
    .select([
      'a.id',
      'r.name',
      'a.server_admin',
      sql<boolean>`a.deactivated_at is null`.as('active'),
      sql<boolean>`a.password_hash is not null`.as('has_password'),
      sql<boolean>`a.sso_subject is not null`.as('has_sso'),
      sql<Person['roles']>`(
        select coalesce(jsonb_object_agg(project_id, role), '{}') from members where account_id = a.id
      )`.as('roles'),
    ]);
}

export function selectPeople(db: Db): Promise<Person[]> {
  return people(db).orderBy('a.login').execute();
}

export function selectPerson(db: Db, key: number | string | Identity): Promise<Person | undefined> {
  return people(db)
    .where((where) => {
      if (typeof key === 'number') return where('a.id', '=', key);
      if (typeof key === 'string') return where('a.login', '=', loginOf(key));
      return where.and({ 'a.sso_issuer': key.issuer, 'a.sso_subject': key.subject });
    })
    .executeTakeFirst();
}

export async function selectPasswordHash(db: Db, name: string): Promise<string | undefined> {
  const row = await db
    .selectFrom('accounts')
    .select('password_hash')
    .where('login', '=', loginOf(name))
    .where('deactivated_at', 'is', null)
    .executeTakeFirst();
  return row?.password_hash ?? undefined;
}

export async function insertAccount(db: Db, account: Insertable<Tables['accounts']>): Promise<void> {
  await db.insertInto('accounts').values(account).execute();
}

export async function updateAccount(db: Db, id: number, change: AccountChange): Promise<void> {
  await db.updateTable('accounts').set(change).where('id', '=', id).execute();
}

/** Without a role, the person leaves the project. */
export async function writeRole(db: Db, account_id: number, project_id: number, role?: Role): Promise<void> {
  await db
    .deleteFrom('members')
    .where((where) => where.and({ account_id, project_id }))
    .execute();
  if (role) await db.insertInto('members').values({ account_id, project_id, role }).execute();
}

/** The reviewer's leases in every project but the ones to keep. */
export async function deleteLeasesOf(db: Db, reviewerId: number, keep: number[]): Promise<void> {
  await db
    .deleteFrom('leases')
    .where('reviewer_id', '=', reviewerId)
    .where('queue_id', 'not in', db.selectFrom('queues').select('id').where('project_id', '=', anyId(keep)))
    .execute();
}
