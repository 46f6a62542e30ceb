import { Router } from 'express';
import { z } from 'zod';
import { ComparePage } from '../../../views/evaluation/compare-page.js';
import { EvaluatePage, NoDetectorPage } from '../../../views/evaluation/evaluate-page.js';
import { withQuery } from '../../../views/shared/paths.js';
import { shareSchema } from '../../core/fields.js';
import { DEFAULT_QUESTION, versionName } from '../../core/names.js';
import { readFields } from '../../platform/http/fields.js';
import { handle } from '../../platform/http/page.js';
import {
  diffRules,
  findQuestion,
  findVersion,
  IN_A_REQUEST,
  listVersions,
  shownVersion,
} from '../detection/index.js';
import { adoptThreshold, dropsLaterEdits } from './adopt-threshold.js';
import { compare, evaluate } from './evaluate.js';
import { missCostSchema } from './evaluation.js';
import { findExamples } from './examples.js';

/** The precision that the page tries to certify until it is given another. */
const USUAL_TARGET = 0.9;

const detector = z.string().default(DEFAULT_QUESTION);
// Pages show the estimate if there is one, so only the labelled basis needs a parameter.
const basis = z.literal('labelled').optional();

const askedSchema = z.object({
  detector: z.string().optional(),
  /** Stands for the question's own detector, if none is named. */
  question: z.string().optional(),
  basis,
  /** Shows curves and thresholds although there are too few labels. */
  all: z.literal('true').optional(),
  threshold: shareSchema.optional(),
  min_precision: shareSchema.optional(),
  miss_cost: missCostSchema.optional(),
});

export const evaluationPages = Router()
  .get(
    '/evaluate',
    handle('read', async ({ scope, request }) => {
      const { question, ...asked } = readFields(askedSchema, request.query);
      const { threshold, min_precision: minPrecision = USUAL_TARGET, miss_cost: missCost } = asked;
      const versions = await listVersions(scope);
      if (question && !asked.detector && !versions.some((one) => one.question === question)) {
        return <NoDetectorPage question={(await findQuestion(scope, question)).name} />;
      }
      const version = shownVersion(versions, asked.detector, question);
      const options = { threshold, minPrecision, missCost, basis: asked.basis, followCurve: true };
      const { evaluation, scored } = await evaluate(scope, version, options, IN_A_REQUEST);
      return (
        <EvaluatePage
          evaluation={evaluation}
          asked={{ ...asked, detector: versionName(version) }}
          versions={versions}
          examples={await findExamples(scope, [version], scored, 10, threshold)}
        />
      );
    }),
  )
  .post(
    '/evaluate/threshold',
    handle('manage', async ({ scope, request, paths }) => {
      const threshold = shareSchema.refine(
        (score) => score > 0,
        'must be above 0, which would flag everything',
      );
      const form = readFields(z.object({ detector, threshold }), request.body);
      const version = await findVersion(scope, form.detector);
      // The editor shows what would be dropped, and asks first.
      if (await dropsLaterEdits(scope, version, form.threshold))
        return {
          redirect: withQuery(paths.at('rule'), { from: versionName(version), threshold: form.threshold }),
        };
      const [before, after] = [
        versionName(version),
        versionName(await adoptThreshold(scope, version, form.threshold)),
      ];
      return { redirect: before === after ? paths.evaluate(after) : paths.compare(before, after) };
    }),
  )
  .get(
    '/compare',
    handle('read', async ({ scope, request }) => {
      const query = readFields(z.object({ a: z.string().optional(), b: detector, basis }), request.query);
      const b = await findVersion(scope, query.b);
      const versions = (await listVersions(scope)).filter(({ question }) => question === b.question);
      const previous = versions.find(({ name, number }) => name === b.name && number < b.number);
      const a = query.a
        ? await findVersion(scope, query.a)
        : (previous ?? versions.find(({ id }) => id !== b.id) ?? b);
      const { comparison, scored } = await compare(scope, a, b, { basis: query.basis }, IN_A_REQUEST);
      return (
        <ComparePage
          versions={versions}
          comparison={comparison}
          rows={scored}
          basis={query.basis}
          examples={await findExamples(scope, [a, b], scored, 100)}
          diff={diffRules(a.source, b.source)}
        />
      );
    }),
  );
