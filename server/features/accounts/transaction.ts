import { AccessDeniedError, LOCAL, may, type Caller } from '../../core/access.js';
import type { Db } from '../../platform/database/database.js';
import type { Scope } from '../../platform/database/scope.js';
import { hasAccounts, lockAccounts, selectPerson } from './queries/people.js';

/** One transaction that no other change to accounts overlaps, in any process. */
export function withAccountsLock<T>(root: Db, work: (db: Db) => Promise<T>): Promise<T> {
  return root.transaction().execute(async (db) => {
    await lockAccounts(db);
    return work(db);
  });
}

/**
 * Runs a change by an admin of the project. Their rights are read again under the lock, so that nobody can
 * make a token or a link while those rights are being removed.
 */
export function asAdmin<T>(
  scope: Scope,
  requester: Caller,
  work: (scope: Scope, caller: Caller) => Promise<T>,
): Promise<T> {
  return withAccountsLock(scope.db, async (db) => {
    const caller = requester.id === undefined ? requester : await selectPerson(db, requester.id);
    const outdated = caller === LOCAL && (await hasAccounts(db));
    if (!caller || outdated || !may(caller, scope.project.id, 'manage')) {
      throw new AccessDeniedError('Your role does not allow this.');
    }
    return work({ ...scope, db, actor: caller.name }, caller);
  });
}
