import type { Request, Response } from 'express';
import type { GlobalNeed, Need } from '../../core/access.js';

/**
 * Marks a handler with the permission that it enforces. The access test checks that every route enforces its
 * mark.
 */
export function withNeed(
  need: Need | GlobalNeed,
  handler: (request: Request, response: Response) => void | Promise<void>,
) {
  return Object.assign(handler, { need });
}
