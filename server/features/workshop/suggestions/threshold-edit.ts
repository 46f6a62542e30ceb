import type { LabelValue } from '../../../core/label.js';
import { verdictAt, type Result } from '../../../core/result.js';
import { describeScore } from '../../../core/text.js';
import type { Edit } from './edit.js';
import { gainOf, type Attempt } from './selection.js';

const MAX_TRIED = 200;

export interface Scored {
  label: LabelValue;
  result: Pick<Result, 'verdict' | 'score'>;
}

/** The number with the fewest digits near the middle of a gap between two scores. */
function between(low: number, high: number): number {
  const rounded = [1, 2, 3, 4, 5, 6].map((digits) => Number(((low + high) / 2).toFixed(digits)));
  return rounded.find((value) => value > low && value <= high) ?? high;
}

/** The threshold that mends most, if any does. */
export function bestThreshold(examples: Scored[]): Attempt | undefined {
  const scores = [...new Set([0, 1, ...examples.map(({ result }) => result.score)])].sort((a, b) => a - b);
  const step = Math.ceil(scores.length / MAX_TRIED);
  const tried = scores
    .flatMap((score, index) => (index && index % step === 0 ? between(scores[index - 1] ?? 0, score) : []))
    .map((threshold) => {
      const edit: Edit = {
        kind: 'threshold',
        words: `set the threshold to ${describeScore(threshold)}`,
        changes: [{ threshold }],
      };
      const attempt: Attempt = {
        edits: [edit],
        verdicts: examples.map(({ result }) => verdictAt(result, threshold)),
      };
      return { attempt, threshold, ...gainOf(examples, attempt.verdicts) };
    });
  return tried
    .filter(({ isWorthwhile }) => isWorthwhile)
    .sort((a, b) => b.net - a.net || Math.abs(a.threshold - 0.5) - Math.abs(b.threshold - 0.5))[0]?.attempt;
}
