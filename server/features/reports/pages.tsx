import { Router } from 'express';
import { z } from 'zod';
import { ReportPage, ReportsPage } from '../../../views/reports/reports-page.js';
import { ordinalSchema, shareSchema } from '../../core/fields.js';
import { readFields } from '../../platform/http/fields.js';
import { handle } from '../../platform/http/page.js';
import { findVersion } from '../detection/index.js';
import { BASES, missCostSchema } from '../evaluation/index.js';
import { compareReleases, releaseRequestSchema } from '../releases/index.js';
import { writeReport } from './formats/index.js';
import { selectReports } from './queries/reports.js';
import { freezeReleases } from './release-reports.js';
import { REPORT_FORMATS } from './report.js';
import { freezeReport, openReport } from './reports.js';

const requestSchema = z.object({
  a: z.string(),
  b: z.string().optional(),
  threshold: shareSchema.optional(),
  min_precision: shareSchema.optional(),
  miss_cost: missCostSchema.optional(),
  basis: z.enum(BASES).optional(),
});
const addressSchema = z.object({ number: ordinalSchema, format: z.enum(REPORT_FORMATS).optional() });

export const reportPages = Router()
  .get(
    '/reports',
    handle('read', async ({ scope }) => (
      <ReportsPage reports={await selectReports(scope.db, scope.project.id)} />
    )),
  )
  .post(
    '/reports',
    handle('manage', async ({ scope, request, paths }) => {
      const { a, b, threshold, basis, ...rest } = readFields(requestSchema, request.body);
      const options = { threshold, basis, minPrecision: rest.min_precision, missCost: rest.miss_cost };
      const second = b ? await findVersion(scope, b) : undefined;
      return {
        redirect: paths.at(
          'reports',
          await freezeReport(scope, await findVersion(scope, a), second, options),
        ),
      };
    }),
  )
  .post(
    '/release-reports',
    handle('manage', async ({ scope, request, paths }) => {
      const compared = await compareReleases(scope, readFields(releaseRequestSchema, request.body));
      return { redirect: paths.at('reports', await freezeReleases(scope, compared)) };
    }),
  )
  .get(
    '/reports/:number{/:format}',
    handle('read', async ({ scope, request, response }) => {
      const { number, format } = readFields(addressSchema, request.params);
      const open = await openReport(scope, number);
      if (!format) return <ReportPage open={open} />;
      response.attachment(`${scope.project.name}-report-${number}.${format}`).send(writeReport(open, format));
    }),
  );
