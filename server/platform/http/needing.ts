import type { Request, Response } from 'express';
import type { Need, OutsideNeed } from '../../core/access.js';

/**
 * Marks a handler with the permission that it enforces. The access test checks that every route enforces its
 * mark.
 */
export function needing(
  need: Need | OutsideNeed,
  handler: (request: Request, response: Response) => void | Promise<void>,
) {
  return Object.assign(handler, { need });
}
