import type { NextFunction, Request, Response } from 'express';
import { log } from '../log.js';

/** Logs the route's pattern and not the address, which can hold a search, an id or an invitation's secret. */
export function logRequests(request: Request, response: Response, next: NextFunction): void {
  const began = performance.now();
  response.once('close', () => {
    const route = (request.route as { path?: unknown } | undefined)?.path;
    if (route === '/healthz' && response.statusCode === 200) return;
    const ms = Math.round(performance.now() - began);
    const status = response.writableFinished ? response.statusCode : 'aborted';
    log[response.statusCode >= 500 ? 'warn' : 'info'](
      { method: request.method, route, status, ms },
      'request',
    );
  });
  next();
}
