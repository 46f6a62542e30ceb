import { z } from 'zod';
import { COMMAND_LINE, LOCAL, type Caller, type Role, type TokenScope } from '../../core/access.js';
import { storable } from '../../core/text.js';

export const MIN_PASSWORD_LENGTH = 12;
export const MAX_NAME_LENGTH = 100;

/** Names that labels and the audit log use for what is not a person. */
const RESERVED = [LOCAL.name, COMMAND_LINE.name, 'model', 'saydo'];

/** Names that differ only in case or width are one account. */
export function loginOf(name: string): string {
  return storable(name).normalize('NFKC').trim().toLowerCase();
}

export const personNameSchema = z
  .string()
  .trim()
  .regex(
    new RegExp(`^[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N} .@+'’_-]{0,${MAX_NAME_LENGTH - 1}}$`, 'u'),
    `use a name or an email address of up to ${MAX_NAME_LENGTH} letters, digits, spaces and . @ + ' _ -`,
  )
  .refine((name) => !RESERVED.includes(loginOf(name)), 'is reserved; choose another');

export const passwordSchema = z
  .string()
  .min(MIN_PASSWORD_LENGTH, `use at least ${MIN_PASSWORD_LENGTH} characters`)
  .max(1000, 'use at most 1,000 characters');

export interface Person extends Caller {
  id: number;
  has_password: boolean;
  has_sso: boolean;
}

export function describeSignIn({ active, has_password, has_sso }: Person): string {
  if (!active) return 'Deactivated';
  if (has_password) return has_sso ? 'Password or single sign-on' : 'Password';
  return has_sso ? 'Single sign-on' : 'No password yet';
}

export type SignInMethod = 'password' | 'sso';

/** Who an OpenID Connect provider says that someone is. Unlike an email address, it is never reassigned. */
export interface Identity {
  issuer: string;
  subject: string;
}

/** An invitation, a reset link, or a link that adds single sign-on to an account with a password. */
export interface Link {
  id: number;
  kind: 'invitation' | 'reset' | 'connect';
  name: string;
  project_id: number | null;
  project: string | null;
  role: Role | null;
  created_by: number | null;
  expires_at: Date;
}

export function joinPath(secret: string): string {
  return `/join/${secret}`;
}

/** A link that has just been made: the only time that its secret is known. */
export interface IssuedLink {
  name: string;
  path: string;
  expires_at: Date;
}

export interface Token {
  name: string;
  scope: TokenScope;
  created_by: string | null;
  created_at: Date;
  used_at: Date | null;
  revoked_at: Date | null;
}
