import type { Version } from '../../core/detector.js';
import type { Scope } from '../../platform/database/scope.js';
import type { RunOptions } from '../detection/run.js';
import type { Comparison, Evaluation } from './evaluation.js';
import { loadSample } from './load-sample.js';
import { measureChange } from './measure-change.js';
import { measure, type MeasureOptions } from './measure.js';
import type { Scored } from './sample.js';

export async function evaluate(
  scope: Scope,
  version: Version,
  options?: MeasureOptions,
  run?: RunOptions,
): Promise<Evaluation> {
  return measure(await loadSample(scope, [version], run), 0, options);
}

export async function compare(
  scope: Scope,
  a: Version,
  b: Version,
  { basis }: Pick<MeasureOptions, 'basis'> = {},
  run?: RunOptions,
): Promise<{ comparison: Comparison; scored: Scored[] }> {
  const sample = await loadSample(scope, [a, b], run);
  const comparison = {
    a: measure(sample, 0, { basis }),
    b: measure(sample, 1, { basis }),
    ...measureChange(sample, basis),
  };
  return { comparison, scored: sample.rows };
}
