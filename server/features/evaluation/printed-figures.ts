// Figures as the commands print them: the conclusion, its figures and the next step, and then the rest.
import { LABELS } from '../../core/label.js';
import { VERDICTS } from '../../core/result.js';
import { count } from '../../core/text.js';
import { columns } from '../../platform/cli/output.js';
import {
  describeBasis,
  describeCaveats,
  describeCertification,
  describeSignificance,
  differenceRows,
} from './advice.js';
import type { Comparison, Evaluation } from './evaluation.js';
import { figureRows, headlineRows } from './figure-rows.js';
import type { Scored } from './sample.js';
import { stepAfter, stepAfterComparison, type Step } from './steps.js';
import {
  BASIS_NAMES,
  cellText,
  describeComparison,
  describeEvaluation,
  describeWarnings,
  hasTooFewLabels,
  tagsOf,
} from './wording.js';

type Paragraph = (string | null | false)[];

const paragraphs = (...all: Paragraph[]) =>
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

function headline(evaluations: Evaluation[]): Paragraph {
  if (!evaluations[0]?.labelled.n) return [];
  const rows = headlineRows(evaluations).flatMap(({ name, term, values }) =>
    evaluations.map(({ detector }, index) => [
      index ? '' : `${name} (${term})`,
      ...(evaluations.length > 1 ? [detector] : []),
      values[index] ? cellText(values[index]) : '',
    ]),
  );
  return [
    columns(rows),
    [...tagsOf(evaluations).map((tag) => `${tag}.`), describeBasis(evaluations)].join(' '),
    ...new Set(evaluations.flatMap(describeWarnings)),
  ];
}

function nextStep(step: Step): Paragraph {
  const options =
    step.action === 'draw' && Object.entries(step.draw).map(([name, value]) => `--${name} ${value}`);
  return [`Next: ${step.text}`, options && `  saydo queues create NAME ${options.join(' ')}`];
}

function details(evaluation: Evaluation): Paragraph[] {
  const { basis, best_f1, min_cost, miss_cost } = evaluation.thresholds;
  const { table } = evaluation.labelled;
  return [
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
    ],
    describeCaveats([evaluation]),
  ];
}

export function printedEvaluation(evaluation: Evaluation, editable = false): string {
  const { detector, not_run } = evaluation;
  return paragraphs(
    [describeEvaluation(evaluation)],
    headline([evaluation]),
    not_run
      ? [`Next: saydo run ${detector}${not_run.labelled ? ' --labelled' : ''}`]
      : nextStep(stepAfter(evaluation, editable)),
    [describeCertification(evaluation)],
    ...(hasTooFewLabels(evaluation) ? [] : details(evaluation)),
  );
}

export function printedComparison(comparison: Comparison, rows: Scored[]): string {
  const { a, b, fixed, broken, basis } = comparison;
  const differences = columns([
    [`Differences, ${BASIS_NAMES[basis]}`],
    ...differenceRows(comparison).map(({ name, cell }) => [name, cellText(cell)]),
  ]);
  return paragraphs(
    [describeComparison(comparison, rows)],
    headline([a, b]),
    nextStep(stepAfterComparison(comparison)),
    a.labelled.n ? [`Fixed: ${fixed.join(', ') || 'none'}`, `Broken: ${broken.join(', ') || 'none'}`] : [],
    ...(hasTooFewLabels(b)
      ? []
      : [[figures([a, b])], [differences, describeSignificance(comparison)], describeCaveats([a, b])]),
  );
}
