import { InputError } from './errors.js';
import { LOCAL_REVIEWER } from './names.js';

export const ROLES = ['admin', 'reviewer', 'viewer'] as const;

export type Role = (typeof ROLES)[number];

/**
 * The permissions that a route can require, and the roles that have each. Reviewers lack `read`, so they
 * cannot see verdicts or other people's labels.
 */
const NEEDS = {
  /** Pages that show no verdict, label or figure. */
  enter: ['admin', 'reviewer', 'viewer'],
  read: ['admin', 'viewer'],
  review: ['admin', 'reviewer'],
  ingest: ['admin'],
  manage: ['admin'],
} as const satisfies Record<string, Role[]>;

export type Need = keyof typeof NEEDS;

/** The permission that a route outside any project requires. */
export type GlobalNeed = 'anyone' | 'person' | 'server admin';

export const TOKEN_SCOPES = ['ingest', 'read', 'manage'] as const;

export type TokenScope = (typeof TOKEN_SCOPES)[number];

const SCOPE_NEEDS: Record<TokenScope, Need[]> = {
  ingest: ['ingest'],
  read: ['enter', 'read'],
  manage: ['enter', 'read', 'ingest', 'manage'],
};

export function scopeAllows(scope: TokenScope, need: Need): boolean {
  return SCOPE_NEEDS[scope].includes(need);
}

/** The person or program that makes a request. */
export interface Caller {
  /** The account. `LOCAL` and `COMMAND_LINE` have none. */
  id?: number;
  name: string;
  active: boolean;
  /** An admin of every project, who may also create them. */
  server_admin: boolean;
  /** By project id. */
  roles: Partial<Record<number, Role>>;
}

/** The one person on a server without accounts. */
export const LOCAL: Caller = { name: LOCAL_REVIEWER, active: true, server_admin: true, roles: {} };

/** Commands ask for no login: whoever can run them can open the database anyway. */
export const COMMAND_LINE: Caller = { ...LOCAL, name: 'command line' };

export function roleIn(caller: Caller, projectId: number): Role | undefined {
  if (!caller.active) return undefined;
  return caller.server_admin ? 'admin' : caller.roles[projectId];
}

export function may(caller: Caller, projectId: number, need: Need): boolean {
  return NEEDS[need].some((role) => role === roleIn(caller, projectId));
}

/**
 * Whether the caller may reset or deactivate the person. A reset link gives full access to the account, so
 * the caller must already be an admin of every project that the person is in.
 */
export function mayManagePerson(caller: Caller, person: Caller): boolean {
  if (caller.server_admin) return caller.active;
  const projects = Object.keys(person.roles).map(Number);
  return !person.server_admin && projects.length > 0 && projects.every((id) => may(caller, id, 'manage'));
}

/** The caller is unknown (401), is not allowed (403), or has tried too often (429). */
export class AccessDeniedError extends InputError {
  constructor(
    message: string,
    readonly status: 401 | 403 | 429 = 403,
  ) {
    super(message);
  }
}
