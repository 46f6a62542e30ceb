// Figures as the commands print them.
import { LABELS } from '../../core/label.js';
import { VERDICTS } from '../../core/result.js';
import { count } from '../../core/text.js';
import { columns } from '../../platform/cli/output.js';
import {
  describeCertification,
  describeNext,
  describePlainCount,
  differenceRows,
  drawFor,
} from './advice.js';
import type { Comparison, Evaluation } from './evaluation.js';
import type { Scored } from './sample.js';
import {
  BASIS_NAMES,
  cellText,
  describeComparison,
  describeDifferences,
  describeEvaluation,
  describeLabels,
  describeP,
  figureRows,
} from './wording.js';

const paragraphs = (...all: (string | null | false)[][]) =>
  all
    .map((lines) => lines.filter(Boolean).join('\n'))
    .filter(Boolean)
    .join('\n\n');

function figures(evaluations: Evaluation[]): string {
  return columns([
    ['Figure (95% interval)', ...evaluations.map(({ detector }) => detector)],
    ...figureRows(evaluations).map(({ name, values }) => [name, ...values.map(cellText)]),
  ]);
}

export function printedEvaluation(evaluation: Evaluation): string {
  const { basis, best_f1, min_cost, miss_cost } = evaluation.thresholds;
  const { table } = evaluation.labelled;
  const next = describeNext(evaluation);
  const run = Boolean(evaluation.not_run?.labelled) && `Next: saydo run ${evaluation.detector} --labelled`;
  if (run && !evaluation.labelled.n) return paragraphs([describeEvaluation(evaluation), run]);
  return paragraphs(
    [describeEvaluation(evaluation), describePlainCount(evaluation)],
    [figures([evaluation])],
    [
      'Labelled set:',
      columns([
        ['verdict \\ label', ...LABELS],
        ...VERDICTS.map((verdict) => [verdict, ...LABELS.map((label) => table[verdict][label])]),
      ]),
    ],
    [
      best_f1 !== null &&
        `Thresholds, tuned on these labels (${BASIS_NAMES[basis]}): ${best_f1} for the best F1, ${min_cost} for the least cost when a miss costs ${count(miss_cost, 'false alarm')}.`,
      describeCertification(evaluation),
    ],
    describeLabels(evaluation),
    [next && `Next: ${next}`, queueCommand(evaluation)],
    [run],
  );
}

function queueCommand({ next, detector }: Evaluation): string | false {
  if (!next || next.action === 'finish') return false;
  const { strategy, size, frame } = drawFor(next);
  return `  saydo queues create NAME --strategy ${strategy} --detector ${detector} --size ${size} --frame ${frame}`;
}

export function printedComparison(comparison: Comparison, rows: Scored[]): string {
  const { a, b, fixed, broken, p_value, basis } = comparison;
  return paragraphs(
    [describeComparison(comparison)],
    [figures([a, b])],
    Object.values(describeDifferences(comparison, rows)),
    [
      columns([
        [`Differences, ${BASIS_NAMES[basis]}`],
        ...differenceRows(comparison).map(({ name, cell }) => [name, cellText(cell)]),
      ]),
    ],
    [
      `Fixed: ${fixed.join(', ') || 'none'}`,
      `Broken: ${broken.join(', ') || 'none'}`,
      p_value !== null && `Exact McNemar test: ${describeP(p_value)}`,
    ],
    [...new Set([a, b].flatMap(describeLabels))],
  );
}
