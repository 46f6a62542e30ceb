import { COMMAND_LINE } from '../../server/core/access.js';
import { addPerson, setRole } from '../../server/features/accounts/people.js';
import { hasAccounts, selectPeople } from '../../server/features/accounts/queries/people.js';
import { startSession } from '../../server/features/accounts/sessions.js';
import { createToken } from '../../server/features/accounts/tokens.js';

/**
 * Gives `name` a role in the project, and a session. From then on the whole database asks for a login.
 * The first account is a server admin, so one called `owner` is made before any other.
 */
export async function member(scope, name, role = 'reviewer') {
  if (!(await hasAccounts(scope.db))) await addPerson(scope, COMMAND_LINE, { name: 'owner' });
  const known = (await selectPeople(scope.db)).find((person) => person.name === name);
  const person = known?.server_admin
    ? known
    : await (known
        ? setRole(scope, COMMAND_LINE, name, role)
        : addPerson(scope, COMMAND_LINE, { name, role }));
  const value = await startSession(scope.db, person, 'password');
  return {
    ...person,
    headers: { cookie: `saydo_session=${value}` },
    /** Options for a browser page. */
    browser: {
      storageState: {
        cookies: [{ name: 'saydo_session', value, domain: '127.0.0.1', path: '/' }],
        origins: [],
      },
    },
  };
}

let tokens = 0;

/** The header of a new API token. */
export async function bearer(scope, tokenScope, maker = COMMAND_LINE) {
  const { token } = await createToken(scope, maker, { name: `token-${++tokens}`, scope: tokenScope });
  return { authorization: `Bearer ${token}` };
}
