import { Router } from 'express';
import { z } from 'zod';
import { ConnectPage } from '../../../../views/ingest/connect-page.js';
import { SDKS } from '../../../../views/ingest/sdk-recipes.js';
import { TelemetryStatus } from '../../../../views/ingest/telemetry-status.js';
import { ToolAccess } from '../../../../views/ingest/tool-access.js';
import { withQuery } from '../../../../views/shared/paths.js';
import { versionName } from '../../../core/names.js';
import type { Access } from '../../../core/telemetry.js';
import { readFields } from '../../../platform/http/fields.js';
import { formProblem, handle, textFields, type PageContext } from '../../../platform/http/page.js';
import { IN_A_REQUEST, runDetector } from '../../detection/index.js';
import { recentTracesOf, usabilityOf } from '../telemetry/status.js';
import { correctTools, listTools } from '../telemetry/tool-access.js';

const querySchema = z.object({
  sdk: z.enum(SDKS).default(SDKS[0]),
  /** The version that a correction has just made, or "none". */
  saved: z.string().optional(),
  state: z.string().optional(),
});

async function connectPage({ scope, request, origin, caller }: PageContext, problem?: string) {
  const { sdk, saved } = readFields(querySchema, request.query);
  return (
    <ConnectPage
      sdk={sdk}
      target={{ origin, project: scope.project.name, needsToken: caller.id !== undefined }}
      recent={await recentTracesOf(scope)}
      usability={await usabilityOf(scope)}
      tools={{ list: await listTools(scope), saved, problem }}
    />
  );
}

/** Only what this person changed counts, so that an old page does not undo another's correction. */
function changesIn(fields: Record<string, string>): [string, Access][] {
  return Object.entries(fields).flatMap(([field, name]) => {
    const row = /^tool-(\d+)$/.exec(field)?.[1];
    const [access, was] = [fields[`access-${row}`], fields[`was-${row}`]];
    return row && (access === 'read' || access === 'write') && access !== was ? [[name, access]] : [];
  });
}

export const connectPages = Router()
  .get('/connect', handle('read', connectPage))
  .get(
    '/connect/status',
    handle('read', async ({ scope, request, response }) => {
      const recent = await recentTracesOf(scope);
      if (recent.state === readFields(querySchema, request.query).state)
        return void response.status(204).end();
      return <TelemetryStatus recent={recent} usability={await usabilityOf(scope)} />;
    }),
  )
  .get(
    '/connect/tools',
    handle('read', async ({ scope, response }) => {
      const list = await listTools(scope);
      return list.tools.length ? <ToolAccess list={list} /> : void response.status(204).end();
    }),
  )
  .post(
    '/connect',
    handle('manage', async (context) => {
      const { scope, request, response, paths } = context;
      try {
        const version = await correctTools(scope, changesIn(textFields(request)));
        if (version) await runDetector(scope, version, IN_A_REQUEST);
        const saved = version ? versionName(version) : 'none';
        return { redirect: `${withQuery(paths.at('connect'), { saved })}#tools` };
      } catch (error) {
        return connectPage(context, formProblem(response, error));
      }
    }),
  );
