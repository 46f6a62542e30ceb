import { AccessDeniedError } from '../../core/access.js';
import {
  ConflictError,
  InputError,
  NotFoundError,
  PartlyDoneError,
  UnavailableError,
} from '../../core/errors.js';
import { logFault } from '../log.js';

export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** What to tell the client. An unexpected error is logged, and its details stay on the server. */
export function errorResponseOf(error: unknown): { status: number; message: string } {
  if (error instanceof PartlyDoneError) {
    const { status, message } = errorResponseOf(error.cause);
    return { status, message: `${message.replace(/(?<!\.)$/, '.')} ${error.progress}` };
  }
  if (error instanceof AccessDeniedError) return { status: error.status, message: error.message };
  if (error instanceof NotFoundError) return { status: 404, message: error.message };
  if (error instanceof ConflictError) return { status: 409, message: error.message };
  if (error instanceof InputError) return { status: 400, message: error.message };
  if (error instanceof UnavailableError) {
    logFault('A service that Saydo needs is unavailable', error);
    return { status: 503, message: error.message };
  }
  // An HttpError, or an error from express for a malformed URL or body.
  const { status, message } = error as Partial<HttpError>;
  if (status && status < 500 && message) return { status, message };
  logFault('A request failed', error);
  return { status: 500, message: 'Something went wrong on the server. Its log has the details.' };
}
