import { Router } from 'express';
import { z } from 'zod';
import { AlertsPage } from '../../../views/alerts/alerts-page.js';
import { withQuery } from '../../../views/shared/paths.js';
import { numberFromText, ordinalSchema } from '../../core/fields.js';
import { DEFAULT_QUESTION } from '../../core/names.js';
import { readFields } from '../../platform/http/fields.js';
import { formProblem, handle, textFields, type PageContext } from '../../platform/http/page.js';
import { siteOf } from '../../platform/http/site.js';
import { addressesFor } from '../../platform/outbound-settings.js';
import { windowSizeSchema } from './alert.js';
import { changeRule, findRule, listRules } from './rules.js';
import { alertHistory, alertStatuses, latestWindows } from './states.js';

const WINDOWS_SHOWN = 10;

const querySchema = z.object({
  detector: z.string().default(DEFAULT_QUESTION),
  page: ordinalSchema.default(1),
});
const percentSchema = numberFromText(z.number().gt(0).lt(100)).transform((value) =>
  Number((value / 100).toPrecision(12)),
);
const formSchema = z.object({
  enabled: z.stringbool().default(false),
  limit: percentSchema,
  floor: percentSchema,
  window: windowSizeSchema,
});

async function showAlerts(
  { scope, request }: PageContext,
  refused?: { problem: string; typed: Record<string, string> },
) {
  const { detector, page } = readFields(querySchema, request.query);
  const { version, rule } = await findRule(scope, detector);
  const urls = addressesFor(siteOf(request).webhooks, scope.project.name);
  return (
    <AlertsPage
      version={version}
      rule={rule}
      detectors={(await listRules(scope)).map((other) => ({
        name: other.version.name,
        on: other.rule.enabled && !other.version.off,
      }))}
      statuses={await alertStatuses(scope)}
      windows={await latestWindows(scope, version.name, WINDOWS_SHOWN)}
      history={await alertHistory(scope, page)}
      page={page}
      hosts={urls.map((url) => new URL(url).host)}
      {...refused}
    />
  );
}

export const alertPages = Router()
  .get(
    '/alerts',
    handle('read', (visit) => showAlerts(visit)),
  )
  .post(
    '/alerts',
    handle('manage', async (visit) => {
      const { scope, request, response, paths } = visit;
      const { detector } = readFields(querySchema, request.query);
      try {
        const { enabled, limit, floor, window } = readFields(formSchema, request.body);
        await changeRule(scope, detector, {
          enabled,
          rate_limit: limit,
          coverage_floor: floor,
          window_size: window,
        });
        return { redirect: withQuery(paths.at('alerts'), { detector }) };
      } catch (error) {
        return showAlerts(visit, { problem: formProblem(response, error), typed: textFields(request) });
      }
    }),
  );
