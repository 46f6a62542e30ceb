import { AccessDeniedError, LOCAL, type Caller } from '../../core/access.js';
import { InputError } from '../../core/errors.js';
import { sha256 } from '../../core/hash.js';
import { count } from '../../core/text.js';
import { auditAccount } from '../../platform/audit.js';
import type { Db } from '../../platform/database/database.js';
import type { Scope } from '../../platform/database/scope.js';
import type { SsoSettings } from '../../platform/site-settings.js';
import { loginOf, type Identity, type Person, type SignInMethod } from './account.js';
import { addPerson, findPerson } from './people.js';
import { deleteLinks } from './queries/links.js';
import {
  hasAccounts,
  selectPasswordHash,
  selectPerson,
  updateAccount,
  type AccountChange,
} from './queries/people.js';
import {
  countAttempt,
  deleteAttempts,
  deleteSession,
  deleteSessionsOf,
  insertSession,
  selectSession,
} from './queries/sessions.js';
import { hashPassword, newSecret, passwordMatches } from './secrets.js';
import { withAccountsLock } from './transaction.js';

export const SESSION_SECONDS = 14 * 24 * 3600;
const THROTTLE = { attempts: 10, seconds: 15 * 60 };

/**
 * The owner of the session. It is read for each request, so a change by another process, such as the first
 * account, applies at once. Under `sso.only`, no password session is valid, however it was made.
 */
export async function callerOf(db: Db, secret?: string, sso?: SsoSettings): Promise<Caller | undefined> {
  const session = secret ? await selectSession(db, sha256(secret)) : undefined;
  if (session) return session.active && (session.method === 'sso' || !sso?.only) ? session : undefined;
  return (await hasAccounts(db)) ? undefined : LOCAL;
}

/** Returns the secret for the cookie. */
export async function startSession(db: Db, person: Person, method: SignInMethod): Promise<string> {
  const { secret, hash } = newSecret();
  await insertSession(db, { hash, account_id: person.id, method }, SESSION_SECONDS);
  return secret;
}

/** Makes the first account, for the local user of a server without accounts, and signs them in. */
export async function setUpFirstAccount(scope: Scope, caller: Caller, name: string, password: string) {
  if (caller !== LOCAL) throw new InputError('The first account exists already.');
  return startSession(scope.db, await addPerson(scope, caller, { name, password }), 'password');
}

export function endSession(db: Db, secret: string): Promise<void> {
  return deleteSession(db, sha256(secret));
}

export function requirePasswordsEnabled(sso?: SsoSettings): void {
  if (sso?.only) throw new AccessDeniedError('This server uses single sign-on only, and takes no passwords.');
}

/** Hashed, because people type their password into the name field by mistake. */
const attemptKey = (name: string) => sha256(loginOf(name));

/** Runs `work` under the lock if the password is right. Unknown names are throttled and refused alike. */
export async function withPassword<T>(
  root: Db,
  { name, password }: { name: string; password: string },
  work: (db: Db, person: Person) => Promise<T>,
): Promise<T> {
  const { attempts, minutesLeft } = await countAttempt(root, attemptKey(name), THROTTLE.seconds);
  if (attempts > THROTTLE.attempts) {
    const wait = count(Math.max(minutesLeft, 1), 'minute');
    throw new AccessDeniedError(
      `Too many attempts. Try again in ${wait}, or ask an admin for a reset link.`,
      429,
    );
  }
  const wrong = new AccessDeniedError('The name or the password is wrong.', 401);
  const hash = await selectPasswordHash(root, name);
  if (!(await passwordMatches(password, hash))) throw wrong;
  return withAccountsLock(root, async (db) => {
    // The password may have been reset while it was being checked.
    if ((await selectPasswordHash(db, name)) !== hash) throw wrong;
    await deleteAttempts(db, attemptKey(name));
    return work(db, await findPerson(db, name));
  });
}

export function signIn(root: Db, name: string, password: string): Promise<string> {
  return withPassword(root, { name, password }, (db, person) => startSession(db, person, 'password'));
}

export function signInWithSso(root: Db, identity: Identity): Promise<string> {
  return withAccountsLock(root, async (db) => {
    const person = await selectPerson(db, identity);
    if (person?.active) return startSession(db, person, 'sso');
    throw new AccessDeniedError(
      'No active account here uses that sign-on. Open your invitation link, or ask an admin for one.',
    );
  });
}

/** Changes how a person signs in, and ends the sessions and reset links from before. */
export async function replaceCredentials(db: Db, person: Person, change: AccountChange): Promise<void> {
  await updateAccount(db, person.id, change);
  await deleteSessionsOf(db, person.id);
  await deleteAttempts(db, attemptKey(person.name));
  await deleteLinks(db, (link) => link.kind !== 'invitation' && link.name === person.name);
}

/** Returns a new session, which is then the person's only one. */
export async function changePassword(root: Db, name: string, current: string, next: string): Promise<string> {
  const password_hash = await hashPassword(next);
  return withPassword(root, { name, password: current }, async (db, person) => {
    await replaceCredentials(db, person, { password_hash });
    await auditAccount(db, person.name, 'changed the password of', person);
    return startSession(db, person, 'password');
  });
}
