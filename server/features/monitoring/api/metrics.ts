import type { Request } from 'express';
import { z } from 'zod';
import type { Project } from '../../../core/project.js';
import type { Db } from '../../../platform/database/database.js';
import { readFields } from '../../../platform/http/fields.js';
import { withNeed } from '../../../platform/http/with-need.js';
import { authorize, readableProjects } from '../../accounts/index.js';
import { exposeMetrics } from '../metrics.js';

const querySchema = z.object({ project: z.string().optional() });

async function projectsAsked(db: Db, request: Request): Promise<Project[]> {
  const { project } = readFields(querySchema, request.query);
  return project ? [(await authorize(db, request, 'read', project)).project] : readableProjects(db, request);
}

/** For `GET /metrics`. */
export function metricsHandler(db: Db) {
  return withNeed('read', async (request, response) => {
    const { type, text } = await exposeMetrics(db, await projectsAsked(db, request));
    response.type(type).end(text);
  });
}
