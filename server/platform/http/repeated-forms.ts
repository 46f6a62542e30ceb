// A double click or a reload sends a form twice. It acts once, and the repeat gets the same answer.
import type { OutgoingHttpHeaders } from 'node:http';
import type { Request, RequestHandler, Response } from 'express';
import { sha256 } from '../../core/hash.js';
import { readCookie } from './cookies.js';

interface Answer {
  status: number;
  headers: OutgoingHttpHeaders;
  body: unknown;
  session?: string;
}

/** Answers hold new links, tokens and sessions, so they are kept briefly, and only in memory. */
const KEEP_MS = 10 * 60_000;

/** Goes before sign-in is checked, because the first request may have replaced the session. */
export function answerRepeatedForms(): RequestHandler {
  const answers = new Map<string, Promise<Answer>>();
  return async (request, response, next) => {
    const key = takeTicket(request);
    if (!key) return next();

    const first = answers.get(key);
    if (!first) {
      const answer = answerTo(request, response);
      answers.set(key, answer);
      next();
      // What failed may be tried again.
      if ((await answer).status >= 400) answers.delete(key);
      else setTimeout(() => answers.delete(key), KEEP_MS).unref();
      return;
    }

    const { status, headers, body, session } = await first;
    // After signing out, Back and Reload must not show the page again.
    if (status !== 303 && session !== readCookie(request, 'session')) return next();
    response.writeHead(status, headers).end(body);
  };
}

/** Removes the ticket from the fields. The key that it returns is the same only for a repeat. */
function takeTicket(request: Request): string | undefined {
  const { ticket, ...fields } = (request.body ?? {}) as Record<string, unknown>;
  if (ticket === undefined) return undefined;
  request.body = fields;
  // A preview inside a form sends the form's fields too, and its answer may change.
  if (request.get('HX-Source')?.startsWith('form') === false) return undefined;
  return sha256(JSON.stringify([ticket, request.originalUrl, fields]));
}

/** It does not wait for the answer to be delivered: a second click closes the first connection. */
function answerTo(request: Request, response: Response): Promise<Answer> {
  const session = readCookie(request, 'session');
  const end = response.end.bind(response);
  return new Promise((resolve) => {
    response.end = (body?: unknown) => {
      resolve({ status: response.statusCode, headers: response.getHeaders(), body, session });
      return end(body);
    };
  });
}
