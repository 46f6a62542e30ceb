import type { NextFunction, Request, Response } from 'express';
import { ErrorPage } from '../../../views/shared/error-page.js';
import { signInPath } from '../../../views/shared/paths.js';
import { errorResponseOf } from './errors.js';
import { fromHtmx, render } from './page.js';

const isPassword = (field: string) => field.endsWith('password');

export function pageErrors(error: unknown, request: Request, response: Response, next: NextFunction): void {
  if (response.headersSent) return next(error);
  const { status, message } = errorResponseOf(error);
  response.status(status).removeHeader('Content-Disposition');
  // The page's script shows the text and leaves the form as it is.
  if (fromHtmx(request)) return void response.type('text').send(message);
  if (status === 401 && ['GET', 'HEAD'].includes(request.method)) {
    return response.redirect(303, signInPath(request.originalUrl));
  }

  // The guards run before any form is read, so a request from another site is never offered for resending.
  // Nor is a password ever written into a page.
  const resendable = request.body && status !== 403 && !Object.keys(request.body as object).some(isPassword);
  const retry = resendable
    ? {
        action: request.originalUrl.replace(/^[/\\]+/, '/'),
        fields: request.body as Record<string, string | string[]>,
      }
    : undefined;
  render(response, <ErrorPage status={status} message={message} retry={retry} />);
}
