import { sql } from 'kysely';
import type { Db } from '../../../platform/database/database.js';
import type { SignInMethod } from '../account.js';
import { fromNow, NOW } from './clock.js';
import { people } from './people.js';

export async function insertSession(
  db: Db,
  session: { hash: string; account_id: number; method: SignInMethod },
  seconds: number,
): Promise<void> {
  await db.deleteFrom('sessions').where('expires_at', '<', NOW).execute();
  await db
    .insertInto('sessions')
    .values({ ...session, expires_at: fromNow(seconds) })
    .execute();
}

export function selectSession(db: Db, hash: string) {
  return people(db)
    .innerJoin('sessions as s', 's.account_id', 'a.id')
    .select('s.method')
    .where('s.hash', '=', hash)
    .where('s.expires_at', '>', NOW)
    .executeTakeFirst();
}

export async function deleteSession(db: Db, hash: string): Promise<void> {
  await db.deleteFrom('sessions').where('hash', '=', hash).execute();
}

export async function deleteSessionsOf(db: Db, accountId: number): Promise<void> {
  await db.deleteFrom('sessions').where('account_id', '=', accountId).execute();
}

/** Counts one more attempt in a window that starts with the first. Atomic, so parallel guesses all count. */
export async function countAttempt(db: Db, login_hash: string, windowSeconds: number) {
  await db.deleteFrom('password_attempts').where('expires_at', '<', NOW).execute();
  return db
    .insertInto('password_attempts')
    .values({ login_hash, attempts: 1, expires_at: fromNow(windowSeconds) })
    .onConflict((conflict) =>
      conflict.column('login_hash').doUpdateSet({ attempts: sql`password_attempts.attempts + 1` }),
    )
    .returning([
      'attempts',
      sql<number>`ceil(extract(epoch from expires_at - now()) / 60)::int`.as('minutesLeft'),
    ])
    .executeTakeFirstOrThrow();
}

export async function deleteAttempts(db: Db, loginHash: string): Promise<void> {
  await db.deleteFrom('password_attempts').where('login_hash', '=', loginHash).execute();
}
