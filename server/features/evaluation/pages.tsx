import { Router } from 'express';
import { z } from 'zod';
import { ComparePage, EvaluatePage } from '../../../views/evaluation/evaluate-page.js';
import { shareSchema } from '../../core/fields.js';
import { DEFAULT_QUESTION, versionName } from '../../core/names.js';
import { readFields } from '../../platform/http/fields.js';
import { handle } from '../../platform/http/page.js';
import { IN_A_REQUEST } from '../detection/run.js';
import { diffRules, findVersion, listVersions } from '../detection/versions.js';
import { adoptThreshold } from './adopt-threshold.js';
import { detailBasisOf, estimateOf, missCostSchema } from './evaluation.js';
import { findExamples } from './examples.js';
import { loadSample } from './load-sample.js';
import { measureChange } from './measure-change.js';
import { measure, type MeasureOptions } from './measure.js';
import { labelledSample, type Sample } from './sample.js';

/** The precision that the page tries to certify until it is given another. */
const USUAL_TARGET = 0.9;

const detector = z.string().default(DEFAULT_QUESTION);
// Pages lead with the estimate wherever there is one, so only the other basis has to be asked for.
const basis = z.literal('labelled').optional();

const askedSchema = z.object({
  detector,
  basis,
  threshold: shareSchema.optional(),
  min_precision: shareSchema.optional(),
  miss_cost: missCostSchema.optional(),
});

/** The evaluation as a page shows it: its thresholds rest on what its curve does. `plain` sets the estimate aside. */
function shown(sample: Sample, index: number, plain: boolean, options: MeasureOptions = {}) {
  const full = measure(sample, index, { ...options, basis: 'population' });
  const estimated = estimateOf(full) !== null;
  if (!plain && detailBasisOf([full]) === 'population') return { evaluation: full, estimated };
  const counted = measure(labelledSample(sample.question, sample.versions, sample.rows), index, options);
  const { sampling, next } = full;
  return {
    evaluation: plain ? { ...counted, sampling, next } : { ...full, thresholds: counted.thresholds },
    estimated,
  };
}

export const evaluationPages = Router()
  .get(
    '/evaluate',
    handle('read', async ({ scope, request }) => {
      const asked = readFields(askedSchema, request.query);
      const { threshold, min_precision: minPrecision = USUAL_TARGET, miss_cost: missCost } = asked;
      const version = await findVersion(scope, asked.detector);
      const sample = await loadSample(scope, [version], IN_A_REQUEST);
      return (
        <EvaluatePage
          {...shown(sample, 0, asked.basis === 'labelled', { threshold, minPrecision, missCost })}
          asked={{ ...asked, detector: versionName(version) }}
          versions={await listVersions(scope)}
          examples={await findExamples(scope, [version], sample.rows, 10, threshold)}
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
      const sample = await loadSample(scope, [a, b], IN_A_REQUEST);
      const [first, second] = [shown(sample, 0, !!query.basis), shown(sample, 1, !!query.basis)];
      const change = measureChange(sample, query.basis);
      return (
        <ComparePage
          versions={versions}
          comparison={{ a: first.evaluation, b: second.evaluation, ...change }}
          estimated={change.basis === 'population' || !!query.basis || (first.estimated && second.estimated)}
          basis={query.basis}
          examples={await findExamples(scope, [a, b], sample.rows, 100)}
          diff={diffRules(a.source, b.source)}
        />
      );
    }),
  );
