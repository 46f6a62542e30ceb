import type { Response } from 'express';

/** Aborted when the client closes the request, as a browser does when its user types again. */
export function abortOnClose(response: Response): AbortSignal {
  const controller = new AbortController();
  if (response.closed) controller.abort();
  response.once('close', () => controller.abort());
  return controller.signal;
}
