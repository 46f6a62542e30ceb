import { z } from 'zod';
import {
  AccessDeniedError,
  may,
  mayManagePerson,
  ROLES,
  type Caller,
  type Need,
  type Role,
} from '../../core/access.js';
import { InputError, NotFoundError } from '../../core/errors.js';
import { LOCAL_REVIEWER } from '../../core/names.js';
import { validate } from '../../core/validate.js';
import { audit, auditAccount } from '../../platform/audit.js';
import { insertAudit } from '../../platform/database/audit.js';
import type { Db } from '../../platform/database/database.js';
import type { Scope } from '../../platform/database/scope.js';
import { loginOf, personNameSchema, type Person } from './account.js';
import { deleteLinks } from './queries/links.js';
import {
  deleteLeasesOf,
  hasAccounts,
  insertAccount,
  selectPeople,
  selectPerson,
  updateAccount,
  writeRole,
} from './queries/people.js';
import { ensureReviewer, projectsLabelledBy, renameReviewer } from './queries/reviewers.js';
import { deleteSessionsOf } from './queries/sessions.js';
import { revokeTokensBy } from './queries/tokens.js';
import { hashPassword } from './secrets.js';
import { asAdmin } from './transaction.js';

export const newPersonSchema = z.object({ name: personNameSchema, role: z.enum(ROLES).default('reviewer') });

function belongs(person: Person, projectId: number): boolean {
  return person.server_admin || projectId in person.roles;
}

/** The project's members with the server's admins, deactivated ones too; and, for a server admin, the rest. */
export async function listPeople({ db, project }: Scope, caller: Caller) {
  const everyone = await selectPeople(db);
  return {
    people: everyone.filter((person) => belongs(person, project.id)),
    others: everyone.filter((person) => caller.server_admin && !belongs(person, project.id)),
  };
}

export async function findPerson(db: Db, key: string | number): Promise<Person> {
  const person = await selectPerson(db, key);
  if (!person) throw new NotFoundError(`There is no account "${key}".`);
  return person;
}

/** For a project's admin, a person outside the project is reported as not found. */
export async function findMember({ db, project }: Scope, caller: Caller, name: string): Promise<Person> {
  const person = await findPerson(db, name);
  if (caller.server_admin || belongs(person, project.id)) return person;
  throw new NotFoundError(`There is no account "${name}".`);
}

export async function findManagedPerson(scope: Scope, caller: Caller, name: string): Promise<Person> {
  const person = await findMember(scope, caller, name);
  if (mayManagePerson(caller, person)) return person;
  throw new AccessDeniedError(
    `${person.name} has access beyond the projects that you manage. Ask a server admin.`,
  );
}

/** The account takes over whatever labels were imported under its name. Call it under the lock. */
export async function createAccount(db: Db, name: string, password_hash?: string): Promise<Person> {
  if (await selectPerson(db, name)) throw new InputError(`An account called "${name}" already exists.`);
  const first = !(await hasAccounts(db));
  if (first) await takeOverLocalLabels(db, name);
  const id = await ensureReviewer(db, name);
  await insertAccount(db, { id, login: loginOf(name), password_hash, server_admin: first, was_local: first });
  return findPerson(db, id);
}

async function takeOverLocalLabels(db: Db, name: string): Promise<void> {
  // Merging two reviewers would let one's labels replace the other's, and change agreement figures.
  if ((await projectsLabelledBy(db, name)).length && (await projectsLabelledBy(db, LOCAL_REVIEWER)).length) {
    throw new InputError(
      `The first account takes over the labels of "${LOCAL_REVIEWER}", but "${name}" has imported labels too, and one account cannot be two reviewers. Choose another name.`,
    );
  }
  await renameReviewer(db, LOCAL_REVIEWER, name);
}

/** Makes an account without an invitation. The first one is a server admin, whatever role is asked for. */
export async function addPerson(
  outer: Scope,
  requester: Caller,
  fields: { name?: string; role?: string; password?: string },
): Promise<Person> {
  const { name, role } = validate(newPersonSchema, fields);
  const hash = fields.password === undefined ? undefined : await hashPassword(fields.password);
  return asAdmin(outer, requester, async (scope, caller) => {
    if (!caller.server_admin) throw new AccessDeniedError('Only a server admin may do this.');
    const { id, server_admin } = await createAccount(scope.db, name, hash);
    await writeRole(scope.db, id, scope.project.id, server_admin ? 'admin' : role);
    await audit(scope, 'added', `${name} as ${server_admin ? 'server admin' : role}`);
    return findPerson(scope.db, id);
  });
}

/** Without a role, the person leaves the project. Their labels stay. */
export function setRole(outer: Scope, requester: Caller, name: string, role?: Role): Promise<Person> {
  return asAdmin(outer, requester, async (scope, caller) => {
    const { db, project } = scope;
    const person = await findMember(scope, caller, name);
    if (person.server_admin) {
      throw new InputError(`${person.name} is a server admin, and so an admin of every project.`);
    }
    if (person.roles[project.id] === role) return person;
    await writeRole(db, person.id, project.id, role);
    // An invitation that is still open would undo this.
    await deleteLinks(db, (link) => link.project_id === project.id && loginOf(link.name) === loginOf(name));
    if (role) await audit(scope, 'changed the role of', `${person.name} to ${role}`);
    else await audit(scope, 'removed', person.name);
    return revokeLostAccess(scope, person.id);
  });
}

export function setActive(outer: Scope, requester: Caller, name: string, active: boolean): Promise<Person> {
  return asAdmin(outer, requester, async (scope, caller) => {
    const { db } = scope;
    const person = await findManagedPerson(scope, caller, name);
    if (person.active === active) return person;
    if (!active) {
      await requireAnotherAdmin(db, person);
      await deleteSessionsOf(db, person.id);
      await deleteLinks(db, (link) => loginOf(link.name) === loginOf(name));
    }
    await updateAccount(db, person.id, { deactivated_at: active ? null : new Date() });
    await auditAccount(db, caller.name, active ? 'reactivated' : 'deactivated', person);
    return revokeLostAccess(scope, person.id);
  });
}

export function setServerAdmin(
  outer: Scope,
  requester: Caller,
  name: string,
  wanted: boolean,
): Promise<Person> {
  return asAdmin(outer, requester, async (scope, caller) => {
    if (!caller.server_admin) throw new AccessDeniedError('Only a server admin may do this.');
    const person = await findPerson(scope.db, name);
    if (person.server_admin === wanted) return person;
    if (!wanted) await requireAnotherAdmin(scope.db, person);
    await updateAccount(scope.db, person.id, { server_admin: wanted });
    const action = wanted ? 'gave server admin rights to' : 'took server admin rights from';
    await auditAccount(scope.db, caller.name, action, { ...person, server_admin: true });
    return revokeLostAccess(scope, person.id);
  });
}

/**
 * At least one server admin who can sign in must remain. That is enough, because a server admin can manage
 * any project.
 */
async function requireAnotherAdmin(db: Db, leaving: Person): Promise<void> {
  const isOtherAdmin = (other: Person) =>
    other.id !== leaving.id && other.server_admin && other.active && (other.has_password || other.has_sso);
  if (leaving.server_admin && !(await selectPeople(db)).some(isOtherAdmin)) {
    throw new InputError(
      `${leaving.name} is the last server admin who can sign in. Promote someone else first.`,
    );
  }
}

/**
 * Revokes the tokens and links that a person no longer has the right to make, because the person knows their
 * secrets. Also ends their leases where they may no longer review.
 */
async function revokeLostAccess({ db, actor = '' }: Scope, id: number): Promise<Person> {
  const person = await findPerson(db, id);
  if (person.server_admin && person.active) return person;
  const whereMay = (need: Need) =>
    Object.keys(person.roles)
      .map(Number)
      .filter((project) => may(person, project, need));
  await deleteLeasesOf(db, id, whereMay('review'));
  const managed = whereMay('manage');
  for (const { project_id, name } of await revokeTokensBy(db, id, managed)) {
    await insertAudit(db, { project_id, actor, action: 'revoked the API token', subject: name });
  }
  await deleteLinks(db, (link) => link.created_by === id && !managed.includes(link.project_id ?? 0));
  return person;
}
