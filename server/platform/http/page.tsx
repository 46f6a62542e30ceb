import type { Request, Response } from 'express';
import type { VNode } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { EMPTY_LAYOUT, LayoutContext, type LayoutData } from '../../../views/shared/layout-context.js';
import { pathsOf, type Paths } from '../../../views/shared/paths.js';
import { AccessDeniedError, type Caller, type Need } from '../../core/access.js';
import { InputError } from '../../core/errors.js';
import type { Db } from '../database/database.js';
import type { Scope } from '../database/scope.js';
import { withNeed } from './with-need.js';
import { siteOf } from './site.js';

/** What a handler inside a project works with. */
export interface PageContext {
  request: Request;
  response: Response;
  scope: Scope;
  paths: Paths;
  caller: Caller;
  /** The caller's name, as their labels record it. */
  reviewer: string;
  can: (need: Need) => boolean;
  /** Where absolute links start. It comes from configuration, never from the request. */
  origin: string;
}

/** What a handler outside any project works with. */
export interface GlobalPageContext<Who = Caller> {
  request: Request;
  response: Response;
  db: Db;
  caller: Who;
}

type Outcome = VNode | { redirect: string } | void;

/** Answers with a whole page or a fragment, whichever `view` is. */
export function render(response: Response, view: VNode): void {
  const layout = (response.locals.layout as LayoutData | undefined) ?? EMPTY_LAYOUT;
  const html = renderToString(<LayoutContext.Provider value={layout}>{view}</LayoutContext.Provider>);
  response.type('html').send(html.startsWith('<html') ? `<!doctype html>${html}` : html);
}

function answer(response: Response, outcome: Outcome): void {
  if (!outcome) return;
  if ('redirect' in outcome) response.redirect(303, outcome.redirect);
  else render(response, outcome);
}

export function signedIn(response: Response): Caller {
  const caller = response.locals.caller as Caller | undefined;
  if (!caller)
    throw new AccessDeniedError('You are signed out. Sign in from another tab, then try again.', 401);
  return caller;
}

/** A handler returns the view to show or where to go next, unless it has answered by itself. */
export function handle(need: Need, handler: (context: PageContext) => Outcome | Promise<Outcome>) {
  return withNeed(need, async (request, response) => {
    const [caller, scope] = [signedIn(response), response.locals.scope as Scope];
    const { can } = response.locals.layout as LayoutData;
    if (!can(need)) throw new AccessDeniedError('Your role does not allow this.');
    const [paths, { origin }] = [pathsOf(scope.project.name), siteOf(request)];
    const context = { request, response, scope, paths, caller, reviewer: caller.name, can, origin };
    answer(response, await handler(context));
  });
}

/** Like `handle`, for a page outside any project. */
export function handleGlobal(
  need: 'person' | 'server admin',
  handler: (context: GlobalPageContext) => Outcome | Promise<Outcome>,
) {
  return withNeed(need, async (request, response) => {
    const caller = signedIn(response);
    if (need === 'server admin' && !caller.server_admin) {
      throw new AccessDeniedError('Only a server admin may do this.');
    }
    answer(response, await handler({ request, response, db: response.locals.db as Db, caller }));
  });
}

/** Like `handle`, for a page that asks for no login. */
export function handlePublic(
  handler: (context: GlobalPageContext<Caller | undefined>) => Outcome | Promise<Outcome>,
) {
  return withNeed('anyone', async (request, response) => {
    const { db, caller } = response.locals as { db: Db; caller?: Caller };
    answer(response, await handler({ request, response, db, caller }));
  });
}

/**
 * Sets the status, and returns the message for a form that is shown again. It rethrows anything but an
 * InputError.
 */
export function formProblem(response: Response, error: unknown): string {
  if (!(error instanceof InputError)) throw error;
  response.status(error instanceof AccessDeniedError ? error.status : 422);
  return error.message;
}

/** The fields of the form, or of the query, that were sent once. */
export function textFields(request: Request, part: 'body' | 'query' = 'body'): Record<string, string> {
  const fields = Object.entries((request[part] ?? {}) as Record<string, unknown>);
  return Object.fromEntries(
    fields.filter((field): field is [string, string] => typeof field[1] === 'string'),
  );
}

export function fromHtmx(request: Request): boolean {
  return request.get('HX-Request') === 'true';
}
