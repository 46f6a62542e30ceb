import type { NextFunction, Request, Response } from 'express';
import { HttpError } from './errors.js';
import { isKnownHost, siteOf } from './site.js';

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "form-action 'self'",
  "base-uri 'none'",
  "frame-ancestors 'none'",
].join('; ');

export function securityHeaders(_request: Request, response: Response, next: NextFunction): void {
  response.set({
    'Content-Security-Policy': POLICY,
    'X-Content-Type-Options': 'nosniff',
    'Referrer-Policy': 'same-origin',
    'Cross-Origin-Resource-Policy': 'same-origin',
    'Cache-Control': 'no-store',
  });
  next();
}

/** A web page can point its own domain at this server (DNS rebinding). The Host header then shows that domain. */
export function rejectUnknownHosts(request: Request, _response: Response, next: NextFunction): void {
  if (!isKnownHost(siteOf(request), (request.headers.host ?? '').replace(/:\d+$/, ''))) {
    throw new HttpError(
      403,
      'Unknown Host header. Open Saydo at its own address, or name this one in SAYDO_URL or SAYDO_HOSTS.',
    );
  }
  next();
}

/** Browsers say where a request comes from. Programs send neither header, and no page can forge them. */
export function rejectCrossOriginWrites(request: Request, _response: Response, next: NextFunction): void {
  const { origin, host, 'sec-fetch-site': site } = request.headers;
  // A proxy may pass the public Host on, or put its own in. Plain HTTP under an HTTPS name is another site.
  const own = new URL(siteOf(request).origin);
  const origins = host === own.host ? [own.origin] : [own.origin, `http://${host}`];
  const foreign =
    (site !== undefined && site !== 'same-origin' && site !== 'none') ||
    (origin !== undefined && !origins.includes(origin));
  if (foreign && !['GET', 'HEAD'].includes(request.method)) {
    throw new HttpError(
      403,
      'Requests from other sites may not change anything. Behind a proxy, set SAYDO_URL to the address in the browser.',
    );
  }
  next();
}
