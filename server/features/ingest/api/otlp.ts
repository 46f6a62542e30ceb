// OTLP/HTTP. Exporters retry after 429, 502, 503 and 504 only, and drop their data after any other failure.
import { raw, Router, type NextFunction, type Request, type Response } from 'express';
import { MAX_REQUEST_MEGABYTES, type Encoding, type Signal } from '../../../core/telemetry.js';
import { encodeMessage } from '../../../importers/otlp/protobuf.js';
import type { Db } from '../../../platform/database/database.js';
import { errorResponseOf, HttpError } from '../../../platform/http/errors.js';
import { withNeed } from '../../../platform/http/with-need.js';
import { authorize } from '../../accounts/index.js';
import { receive } from '../telemetry/receive.js';

const MEDIA_TYPES = new Map<string | undefined, Encoding>([
  ['application/json', 'json'],
  ['application/x-protobuf', 'protobuf'],
  ['application/protobuf', 'protobuf'],
]);
/** The codes of `google.rpc.Status`. Any other status is an invalid argument. */
const RPC_CODES: Partial<Record<number, number>> = { 401: 16, 403: 7, 404: 5, 405: 12, 413: 8, 503: 14 };

/** Above these limits, a request gets 503 and the exporter retries it. */
const AT_ONCE = { requests: 64, bytes: 2 * MAX_REQUEST_MEGABYTES * 1024 * 1024 };
/** A request that sends nothing for this long is dropped, so that it does not count against the limits for ever. */
const SILENCE_MS = 30_000;

const parseBody = raw({ type: () => true, limit: `${MAX_REQUEST_MEGABYTES}mb` });

function encodingOf(request: Request): Encoding | undefined {
  return MEDIA_TYPES.get(request.headers['content-type']?.split(';')[0]?.trim().toLowerCase());
}

/** The decompressed body. The size limit is checked while it is read. */
async function bodyOf(request: Request, response: Response): Promise<Uint8Array> {
  request.setTimeout(SILENCE_MS);
  const error = await new Promise<unknown>((resolve) => parseBody(request, response, resolve));
  request.setTimeout(0);
  if (!error) return (request.body as Buffer | undefined) ?? new Uint8Array();
  const { status = 400, message } = error as Error & { status?: number };
  if (status === 413)
    throw new HttpError(
      413,
      `The request is larger than ${MAX_REQUEST_MEGABYTES} MB unpacked. Send smaller batches.`,
    );
  throw new HttpError(
    status,
    status === 415 ? `${message}; use gzip, or none.` : `The body is damaged: ${message}.`,
  );
}

/** Answers in the encoding of the request. */
function answer(response: Response, type: 'Response' | 'RpcStatus', message: object, json = message): void {
  if (encodingOf(response.req) !== 'protobuf') response.json(json);
  else response.type('application/x-protobuf').send(Buffer.from(encodeMessage(type, message)));
}

/** Mount it at `/v1`. */
export function otlpRouter(db: Db): Router {
  const load = { requests: 0, bytes: 0 };
  const busy = () => new HttpError(503, 'Saydo is busy. Send this again in a moment.');

  async function take(request: Request, response: Response, signal: Signal): Promise<void> {
    const scope = await authorize(db, request, 'ingest', request.get('X-Saydo-Project'));
    const encoding = encodingOf(request);
    if (!encoding)
      throw new HttpError(
        415,
        'Send application/x-protobuf or application/json. Saydo does not support gRPC.',
      );
    const body = await bodyOf(request, response);
    if (load.bytes + body.length > AT_ONCE.bytes) throw busy();
    load.bytes += body.length;
    const { rejected } = await receive(scope, body, encoding, signal).finally(
      () => (load.bytes -= body.length),
    );
    if (!rejected.length) return answer(response, 'Response', {});
    const errorMessage =
      rejected
        .slice(0, 3)
        .map(({ message }) => message)
        .join('; ') + (rejected.length > 3 ? '; the imports page lists the rest' : '');
    const field = signal === 'traces' ? 'rejectedSpans' : 'rejectedLogRecords';
    answer(
      response,
      'Response',
      { partialSuccess: { rejected: rejected.length, errorMessage } },
      { partialSuccess: { [field]: String(rejected.length), errorMessage } },
    );
  }

  const router = Router();
  for (const signal of ['traces', 'logs'] as const) {
    router.post(
      `/${signal}`,
      withNeed('ingest', async (request, response) => {
        if (load.requests >= AT_ONCE.requests) throw busy();
        load.requests++;
        await take(request, response, signal).finally(() => load.requests--);
      }),
    );
  }
  router.use((request, response) => {
    if (!/^\/(traces|logs)\/?$/.test(request.path))
      throw new HttpError(404, 'Saydo takes OTLP at /v1/traces and /v1/logs only.');
    response.set('Allow', 'POST');
    throw new HttpError(405, 'Send OTLP with POST.');
  });
  return router;
}

/** Whatever fails on the server's side is 503, so that the exporter keeps its data. */
export function otlpErrors(error: unknown, _request: Request, response: Response, next: NextFunction): void {
  if (response.headersSent) return next(error);
  const { status, message } = error instanceof HttpError ? error : errorResponseOf(error);
  const sent = status >= 500 ? 503 : status;
  // Exporters give up at once if they are told to wait long.
  if (sent === 503) response.set('Retry-After', '1');
  if (sent === 401) response.set('WWW-Authenticate', 'Bearer');
  answer(response.status(sent), 'RpcStatus', { code: RPC_CODES[sent] ?? 3, message });
}
