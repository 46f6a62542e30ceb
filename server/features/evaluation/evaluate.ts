import type { Version } from '../../core/detector.js';
import type { Scope } from '../../platform/database/scope.js';
import type { RunOptions } from '../detection/index.js';
import type { Comparison, Evaluation } from './evaluation.js';
import { loadSample } from './load-sample.js';
import { measureChange } from './measure-change.js';
import { measure, type MeasureOptions } from './measure.js';
import { remembered } from './remember.js';
import type { Sample, Scored } from './sample.js';

const isWhole = ({ unjudged, not_run }: Sample) => !unjudged && !not_run;

/** The figures of one version, for pages, commands and the API alike. `scored` has the labels behind them. */
export function evaluate(
  scope: Scope,
  version: Version,
  options: MeasureOptions = {},
  run?: RunOptions,
): Promise<{ evaluation: Evaluation; scored: Scored[] }> {
  return remembered(scope, version, options, async () => {
    const sample = await loadSample(scope, [version], run, options.threshold);
    return {
      value: { evaluation: measure(sample, 0, options), scored: sample.rows },
      isFinal: isWhole(sample),
    };
  });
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
