import { z } from 'zod';
import { scopeAllows, TOKEN_SCOPES } from '../../core/access.js';
import { RELEASE } from '../../core/package.js';
import type { Route } from './api-route.js';

const errorSchema = z.object({ error: z.object({ message: z.string() }) });

function jsonSchema(schema: z.ZodType) {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, {
    unrepresentable: 'any',
    // Replies may gain keys, and requests may carry unknown ones.
    override: ({ jsonSchema: node }) => {
      if (node.additionalProperties === false) delete node.additionalProperties;
    },
  });
  return rest;
}

function content(schemas: Record<string, z.ZodType>) {
  return Object.fromEntries(
    Object.entries(schemas).map(([type, schema]) => [type, { schema: jsonSchema(schema) }]),
  );
}

function operation({ id, need, path, summary, input, body, reply }: Route) {
  const parameters = Object.entries<z.ZodType>({ project: z.string(), ...input.shape }).map(
    ([name, schema]) => ({
      name,
      in: `/:project${path}/`.includes(`/:${name}/`) ? 'path' : 'query',
      required: !schema.safeParse(undefined).success,
      schema: jsonSchema(schema),
    }),
  );
  return {
    operationId: id,
    summary,
    description: `Token scopes: ${TOKEN_SCOPES.filter((scope) => scopeAllows(scope, need)).join(', ')}.`,
    parameters,
    ...(body && { requestBody: { required: true, content: content(body) } }),
    responses: {
      200: { description: 'Success', content: content({ 'application/json': reply }) },
      default: { description: 'A refusal or failure', content: content({ 'application/json': errorSchema }) },
    },
  };
}

export function openApiDocument(routes: Route[]) {
  const paths: Record<string, object> = {};
  for (const route of routes) {
    const path = `/api/v1/projects/:project${route.path}`.replace(/:(\w+)/g, '{$1}');
    paths[path] = { ...paths[path], [route.method]: operation(route) };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Saydo', version: RELEASE },
    components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
    // The empty choice is for a server without accounts.
    security: [{ token: [] }, {}],
    paths,
  };
}
