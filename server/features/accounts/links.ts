import { AccessDeniedError, COMMAND_LINE, may, mayManagePerson, type Caller } from '../../core/access.js';
import { InputError, NotFoundError } from '../../core/errors.js';
import { sha256 } from '../../core/hash.js';
import { validate } from '../../core/validate.js';
import { audit, auditAccount } from '../../platform/audit.js';
import { insertAudit } from '../../platform/database/audit.js';
import type { Db } from '../../platform/database/database.js';
import type { Scope } from '../../platform/database/scope.js';
import { joinPath, loginOf, type Identity, type IssuedLink, type Link, type Person } from './account.js';
import { createAccount, findManagedPerson, findPerson, newPersonSchema } from './people.js';
import { deleteLinks, insertLink, selectLink, selectLinks, type NewLink } from './queries/links.js';
import { hasAccounts, selectPerson, writeRole, type AccountChange } from './queries/people.js';
import { projectsLabelledBy } from './queries/reviewers.js';
import { hashPassword, newSecret } from './secrets.js';
import { replaceCredentials, startSession, withPassword } from './sessions.js';
import { asAdmin, withAccountsLock } from './transaction.js';

const SECONDS = { invitation: 7 * 24 * 3600, reset: 24 * 3600, connect: 600 };
const NO_CREDENTIALS = { password_hash: null, sso_issuer: null, sso_subject: null };

/** A new link replaces the one of its kind before it. */
async function issue(db: Db, link: Omit<NewLink, 'hash'>): Promise<IssuedLink & { secret: string }> {
  const { kind, name, project_id = null } = link;
  await deleteLinks(
    db,
    (old) => old.kind === kind && old.project_id === project_id && loginOf(old.name) === loginOf(name),
  );
  const { secret, hash } = newSecret();
  const expires_at = await insertLink(db, { ...link, hash }, SECONDS[kind]);
  return { name, secret, path: joinPath(secret), expires_at };
}

/**
 * A new account becomes the author of the labels under its name, so the inviter must be an admin of every
 * project that has such labels.
 */
async function mayGiveName(db: Db, inviter: Caller, name: string): Promise<boolean> {
  return (await projectsLabelledBy(db, name)).every((project) => may(inviter, project, 'manage'));
}

export function invite(outer: Scope, requester: Caller, fields: unknown): Promise<IssuedLink> {
  const { name: typed, role } = validate(newPersonSchema, fields);
  return asAdmin(outer, requester, async (scope, caller) => {
    const { db, project } = scope;
    if (!(await hasAccounts(db))) throw new InputError('Make your own account first: saydo users add NAME');
    const person = await selectPerson(db, typed);
    const name = person?.name ?? typed;
    if (person && (person.server_admin || project.id in person.roles)) {
      throw new InputError(`${name} is already in this project.`);
    }
    if (person ? !person.active : !(await mayGiveName(db, caller, name))) {
      throw new InputError(`The name "${name}" is taken. Choose another, or ask a server admin.`);
    }
    await audit(scope, 'invited', `${name} as ${role}`);
    return issue(db, { kind: 'invitation', name, role, project_id: project.id, created_by: caller.id });
  });
}

export async function listInvitations({ db, project }: Scope): Promise<Link[]> {
  return (await selectLinks(db)).filter(({ project_id }) => project_id === project.id);
}

export function withdrawInvitation(outer: Scope, requester: Caller, name: string): Promise<void> {
  return asAdmin(outer, requester, async (scope) => {
    const [link] = await deleteLinks(
      scope.db,
      (open) => open.project_id === scope.project.id && loginOf(open.name) === loginOf(name),
    );
    if (!link) throw new NotFoundError(`There is no open invitation for "${name}".`);
    await audit(scope, 'withdrew the invitation of', link.name);
  });
}

export function issueReset(outer: Scope, requester: Caller, name: string): Promise<IssuedLink> {
  return asAdmin(outer, requester, async (scope, caller) => {
    const person = await findManagedPerson(scope, caller, name);
    if (!person.active) throw new InputError(`${person.name} is deactivated. Reactivate them first.`);
    await auditAccount(scope.db, caller.name, 'made a reset link for', person);
    return issue(scope.db, { kind: 'reset', name: person.name, created_by: caller.id });
  });
}

/** A reset without a link, for the command line. */
export async function setPassword(scope: Scope, name: string, password: string): Promise<Person> {
  const password_hash = await hashPassword(password);
  return withAccountsLock(scope.db, async (db) => {
    const person = await findPerson(db, name);
    await replaceCredentials(db, person, { ...NO_CREDENTIALS, password_hash });
    await auditAccount(db, COMMAND_LINE.name, 'set the password of', person);
    return findPerson(db, name);
  });
}

/** The secret with which someone who knows their password adds single sign-on to their account. */
export function issueConnect(root: Db, name: string, password: string): Promise<string> {
  return withPassword(root, { name, password }, async (db, person) => {
    return (await issue(db, { kind: 'connect', name: person.name, created_by: person.id })).secret;
  });
}

/**
 * The link, and its account if that exists yet. The creator's rights are checked again now, because the
 * person may have joined another project since the link was made.
 */
export async function findValidLink(db: Db, secret: string): Promise<{ link: Link; person?: Person }> {
  const link = await selectLink(db, sha256(secret));
  const person = link && (await selectPerson(db, link.name));
  if (link && person?.active !== false && (await isStillValid(db, link, person))) return { link, person };
  throw new NotFoundError(
    'This link has expired, was withdrawn or has been used. Ask an admin for a new one.',
  );
}

async function isStillValid(db: Db, link: Link, person?: Person): Promise<boolean> {
  const maker = link.created_by === null ? COMMAND_LINE : await findPerson(db, link.created_by);
  if (link.project_id === null)
    return !!person && (link.kind === 'connect' || mayManagePerson(maker, person));
  return may(maker, link.project_id, 'manage') && (!!person || mayGiveName(db, maker, link.name));
}

async function join(db: Db, { id, project_id, role }: Link, person: Person): Promise<void> {
  await deleteLinks(db, (link) => link.id === id);
  if (!project_id || !role) return;
  await writeRole(db, person.id, project_id, role);
  await insertAudit(db, { project_id, actor: person.name, action: 'joined as', subject: role });
}

/**
 * Accepts an invitation for someone who has an account. They must be signed in: the link alone gives no
 * access to the account.
 */
export function acceptInvitation(root: Db, secret: string, caller?: Caller): Promise<Link> {
  return withAccountsLock(root, async (db) => {
    const { link, person } = await findValidLink(db, secret);
    if (link.kind !== 'invitation' || !person || person.id !== caller?.id) throw signInFirst(link);
    await join(db, link, person);
    return link;
  });
}

function signInFirst({ name }: Link): AccessDeniedError {
  return new AccessDeniedError(`This link is for ${name}. Sign in as ${name}, then open it again.`);
}

/** Gives the link's account a password or a sign-on, deletes the link, and returns a session. */
export async function redeemLink(root: Db, secret: string, proof: { password: string } | Identity) {
  // Check the link first, so that an invalid one does not cost a slow password hash.
  await findValidLink(root, secret);
  const identity = 'subject' in proof ? proof : undefined;
  const credentials: AccountChange =
    'password' in proof
      ? { password_hash: await hashPassword(proof.password) }
      : { sso_issuer: proof.issuer, sso_subject: proof.subject };

  return withAccountsLock(root, async (db) => {
    const { link, person: known } = await findValidLink(db, secret);
    if ((link.kind === 'invitation' && known) || (link.kind === 'connect' && !identity))
      throw signInFirst(link);
    const holder = identity && (await selectPerson(db, identity));
    if (holder && holder.id !== known?.id) {
      throw new InputError(
        `That sign-on belongs to the account "${holder.name}". Ask for a link in that name.`,
      );
    }
    const person = known ?? (await createAccount(db, link.name));
    // A reset is also how a stolen account is recovered, so it removes all earlier credentials.
    await replaceCredentials(db, person, { ...(link.kind === 'reset' && NO_CREDENTIALS), ...credentials });
    await join(db, link, person);
    if (known) {
      const action = link.kind === 'reset' ? 'used a reset link for' : 'connected single sign-on for';
      await auditAccount(db, person.name, action, person);
    }
    return { link, session: await startSession(db, person, identity ? 'sso' : 'password') };
  });
}
