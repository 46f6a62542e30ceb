import { parseCookie } from 'cookie';
import type { Request, Response } from 'express';
import { siteOf } from './site.js';

type Cookie = 'session' | 'sso';

/** Browsers let no other host, and no plain HTTP page, set a cookie whose name starts with `__Host-`. */
function describe(request: Request, cookie: Cookie) {
  const secure = siteOf(request).origin.startsWith('https:');
  return {
    name: `${secure ? '__Host-' : ''}saydo_${cookie}`,
    options: { secure, httpOnly: true, sameSite: 'lax', path: '/' } as const,
  };
}

export function readCookie(request: Request, cookie: Cookie): string | undefined {
  return parseCookie(request.headers.cookie ?? '')[describe(request, cookie).name];
}

export function setCookie(response: Response, cookie: Cookie, value: string, seconds: number): void {
  const { name, options } = describe(response.req, cookie);
  response.cookie(name, value, { ...options, maxAge: seconds * 1000 });
}

export function clearCookie(response: Response, cookie: Cookie): void {
  const { name, options } = describe(response.req, cookie);
  response.clearCookie(name, options);
}
