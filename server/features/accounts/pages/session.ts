import type { Request, Response } from 'express';
import { pathsOf } from '../../../../views/shared/paths.js';
import { InputError } from '../../../core/errors.js';
import type { Db } from '../../../platform/database/database.js';
import { clearCookie, readCookie, setCookie } from '../../../platform/http/cookies.js';
import { textFields } from '../../../platform/http/page.js';
import { siteOf } from '../../../platform/http/site.js';
import type { Link } from '../account.js';
import { endSession, requirePasswordsEnabled, SESSION_SECONDS } from '../sessions.js';

/** Ends the browser's session on the server, and gives it the new one if there is one. */
export async function replaceSession(db: Db, response: Response, session?: string): Promise<void> {
  const old = readCookie(response.req, 'session');
  if (old) await endSession(db, old);
  if (session) setCookie(response, 'session', session, SESSION_SECONDS);
  else clearCookie(response, 'session');
}

/** Where to go after signing in. Only a path on this server is accepted. */
export function localPath(next: unknown): string {
  return typeof next === 'string' && /^\/(?!\/)[!-[\]-~]{0,2000}$/.test(next) ? next : '/';
}

export function pathAfter({ project }: Link): string {
  return project ? pathsOf(project).at() : '/';
}

/** The password that a form sets. */
export function newPassword(request: Request): string {
  requirePasswordsEnabled(siteOf(request).sso);
  const { password = '', repeated = password } = textFields(request);
  if (password !== repeated) throw new InputError('The two passwords differ. Type them again.');
  return password;
}
