import { LOCAL, may, RefusedError, type Caller } from '../../core/access.js';
import type { Db } from '../../platform/database/database.js';
import type { Scope } from '../../platform/database/scope.js';
import { anyAccount, lockAccounts, selectPerson } from './queries/people.js';

/** One transaction that no other change to accounts overlaps, in any process. */
export function changingAccounts<T>(root: Db, work: (db: Db) => Promise<T>): Promise<T> {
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
  asking: Caller,
  work: (scope: Scope, caller: Caller) => Promise<T>,
): Promise<T> {
  return changingAccounts(scope.db, async (db) => {
    const caller = asking.id === undefined ? asking : await selectPerson(db, asking.id);
    const outdated = caller === LOCAL && (await anyAccount(db));
    if (!caller || outdated || !may(caller, scope.project.id, 'manage')) {
      throw new RefusedError('Your role does not allow this.');
    }
    return work({ ...scope, db, actor: caller.name }, caller);
  });
}
