import { Router, type NextFunction, type Request, type Response } from 'express';
import { admit, needing } from '../http/admit.js';
import { sendStream } from '../http/bodies.js';
import { explain } from '../http/errors.js';
import { readFields } from '../http/fields.js';
import { NotFoundError } from '../model/errors.js';
import { stringifyJson } from '../model/json.js';
import { finishPending } from '../workflows/pending.js';
import type { Db } from '../workflows/scope.js';
import { openApiDocument } from './openapi.js';
import { ROUTES } from './routes.js';

/** Mount it at `/api`. */
export function apiRouter(db: Db): Router {
  const router = Router();
  router.get(
    '/v1/openapi.json',
    needing('anyone', (_request, response) => void response.json(openApiDocument(ROUTES))),
  );
  for (const route of ROUTES) {
    router[route.method](
      `/v1/projects/:project${route.path}`,
      needing(route.need, async (request, response) => {
        const scope = await admit(db, request, route.need, String(request.params.project));
        if (route.need !== 'ingest') await finishPending(scope);
        const reply = await route.handle(
          scope,
          readFields(route.input, { ...request.query, ...request.params }),
          request,
        );
        response.type('json');
        if (Symbol.asyncIterator in Object(reply))
          await sendStream(response, jsonList(reply as AsyncIterable<unknown>));
        else response.send(stringifyJson(reply));
      }),
    );
  }
  router.use(() => {
    throw new NotFoundError('There is no such route. /api/v1/openapi.json lists them all.');
  });
  return router;
}

async function* jsonList(items: AsyncIterable<unknown>): AsyncGenerator<string> {
  let before = '[';
  for await (const item of items) {
    yield before + stringifyJson(item);
    before = ',';
  }
  yield before === '[' ? '[]' : ']';
}

export function apiErrors(error: unknown, _request: Request, response: Response, next: NextFunction): void {
  if (response.headersSent) return next(error);
  const { status, message } = explain(error);
  if (status === 401) response.set('WWW-Authenticate', 'Bearer');
  response.status(status).json({ error: { message } });
}
