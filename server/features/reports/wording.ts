// The sentences about a report's data and method that its HTML and Markdown forms share.
import { LABELS } from '../../core/label.js';
import { count, percent, sentences, toWords } from '../../core/text.js';
import { describeTime } from '../../core/time.js';
import {
  BASIS_NAMES,
  describeCertification,
  describeMethod,
  DIMENSIONS,
  drawTotal,
  hasTooFewLabels,
  labelTotal,
  methodOf,
  NOT_KNOWN,
  stepAfter,
  stepAfterComparison,
  type Comparison,
  type Evaluation,
  type ExampleGroup,
} from '../evaluation/index.js';
import { describeCoefficient, type Agreement } from '../review/index.js';
import type { Report } from './format-2.js';

export function describeReport({
  number,
  project,
  created_at,
}: Pick<Report, 'number' | 'project' | 'created_at'>): string {
  return `Report ${number} of the project ${project}, frozen ${describeTime(created_at)}`;
}

export function comparisonOf({ evaluations: [a, b], comparison }: Report): Comparison | undefined {
  return a && b && comparison ? { a, b, ...comparison } : undefined;
}

/** The version that the report is about: in a comparison, the second. */
export function subjectOf({ evaluations }: Report): Evaluation {
  return evaluations.at(-1) as Evaluation;
}

const GROUPS_SHOWN = 10;

/** The subject with only the largest groups of each breakdown, and a sentence if that leaves any out. */
export function largestGroups(report: Report): { evaluation: Evaluation; note?: string } {
  const subject = subjectOf(report);
  const breakdowns = { ...subject.breakdowns };
  const long = DIMENSIONS.filter((name) => breakdowns[name].length > GROUPS_SHOWN);
  for (const name of long) breakdowns[name] = breakdowns[name].slice(0, GROUPS_SHOWN);
  const note = `Each table has at most the ${GROUPS_SHOWN} largest groups. The report’s JSON has more.`;
  return { evaluation: { ...subject, breakdowns }, note: long.length ? note : undefined };
}

export function describeOrigin({ source, logic_revision }: Report['versions'][number]): string {
  return source === null ? 'an outside detector' : `built-in logic revision ${logic_revision}`;
}

export function describeThresholds(evaluation: Evaluation): string[] {
  const { basis, best_f1, min_cost, miss_cost } = evaluation.thresholds;
  return sentences(
    best_f1 !== null &&
      !hasTooFewLabels(evaluation) &&
      `${evaluation.detector} has its best F1 at the threshold ${best_f1}, and its least cost at ${min_cost} if a miss costs as much as ${count(miss_cost, 'false alarm')}. Both are tuned on these labels (${BASIS_NAMES[basis]}), so they may do worse on new interactions.`,
    describeCertification(evaluation),
  );
}

export function describeGuideline({ guideline, rows }: Report): string[] {
  const used = [...new Set(rows.map(({ guideline_version }) => guideline_version))].sort((a, b) => b - a);
  const under = used.map((version) => {
    const n = rows.filter(({ guideline_version }) => guideline_version === version).length;
    return `${count(n, 'interaction')} under guideline version ${version}`;
  });
  return sentences(
    used.length > 0 && `Labelled: ${under.join(', ')}.`,
    guideline !== null &&
      used[0] !== guideline.version &&
      `The guideline was at version ${guideline.version}.`,
  );
}

/** Everything that is missing from a figure, with how many interactions it concerns. */
export function exclusionsOf(report: Report): [what: string, n: number][] {
  const { labelled, population, labels, sampling } = subjectOf(report);
  const drawn = (key: 'open' | 'held_back' | 'excluded' | 'erased') =>
    report.draws.reduce((sum, draw) => sum + drawTotal(draw, key), 0);
  const all: [string, number][] = [
    [
      'Labelled insufficient evidence, so in neither precision nor recall',
      labelTotal(labelled.table, 'insufficient_evidence') - labels.disputed,
    ],
    ['Disputed, so in neither precision nor recall', labels.disputed],
    ['Drawn, but excluded from review', drawn('excluded')],
    ['Drawn, but erased', drawn('erased')],
    ['Drawn, but not labelled yet', drawn('open')],
    ['Drawn and labelled, but waiting for an earlier item of the draw', drawn('held_back')],
    ['Labelled with the verdict in view, and waiting for a blind second label', labels.awaiting_blind],
    [
      'Labelled, but not counted by a draw, so in the labelled set only',
      population ? labelled.n - population.n : 0,
    ],
    ['Outside the traffic that the estimate covers', population ? sampling.left_out : 0],
  ];
  return all.filter(([, n]) => n > 0);
}

export const NO_EXCLUSIONS = 'No label and no drawn item is left out.';

const coefficient = (value: number | null) => (value === null ? NOT_KNOWN : describeCoefficient(value));

export function describeAgreement(agreement: Agreement | null): string {
  if (!agreement) return 'This report did not record it.';
  const { n, agreement: alike, alpha, mix, with_models } = agreement;
  if (alike === null)
    return 'No interaction has two independent labels, so how far reviewers agree is unknown.';
  const given = LABELS.map((label) => `${mix[label].toLocaleString('en')} ${toWords(label).toLowerCase()}`);
  return `Reviewers${with_models ? ', models among them,' : ''} agree on ${percent(alike)} of the ${count(n, 'interaction')} with several independent labels (${given.join(', ')}). Krippendorff’s alpha is ${coefficient(alpha)}.`;
}

export const PAIR_COLUMNS = ['Reviewers', 'Items', 'Alike', 'Cohen’s kappa (95% interval)'];

export function pairRows(agreement: Agreement | null): string[][] {
  return (agreement?.pairs ?? []).map(
    ({ a, b, n, agreement: alike, kappa, kappa_low: low, kappa_high: high }) => [
      `${a} and ${b}`,
      n.toLocaleString('en'),
      percent(alike),
      coefficient(kappa) +
        (low === null || high === null ? '' : ` (${low.toFixed(2)} to ${high.toFixed(2)})`),
    ],
  );
}

export function describeLimits(report: Report): string[] {
  return describeMethod(methodOf(report));
}

export function describeNextStep(report: Report): string {
  const comparison = comparisonOf(report);
  const editable = report.versions.every(({ source }) => source !== null);
  return (comparison ? stepAfterComparison(comparison) : stepAfter(subjectOf(report), editable)).text;
}

/** What was measured, for a reader who has only the first page. */
export function describeSetting({ question, guideline, evaluations }: Report): string {
  return sentences(
    `A detector flags the interactions that it takes for failures. Its flags are checked against labels on the question “${question}”${guideline ? `: ${guideline.prompt}` : '.'}`,
    evaluations.some(({ labels }) => labels.in_sample > 0) &&
      'In-sample figures may be too good: the detector was written after labels that they count.',
  ).join(' ');
}

const FIRST_GROUPS = 2;
const FIRST_EXAMPLES = 3;

/** The examples that the first page has room for, and the others. Each is in one of the two. */
export function splitExamples(groups: ExampleGroup[]): Record<'first' | 'others', ExampleGroup[]> {
  const filled = groups.filter(({ total }) => total);
  const part = (keep: (onFirstPage: boolean) => boolean) =>
    filled
      .map((group, place) => ({
        ...group,
        items: group.items.filter((_, index) => keep(place < FIRST_GROUPS && index < FIRST_EXAMPLES)),
      }))
      .filter(({ items }) => items.length);
  return { first: part((first) => first), others: part((first) => !first) };
}

export const ALL_EXAMPLES = 'At most ten of each kind are shown. The CSV and JSON forms list them all.';

export const HOW_TO_VERIFY =
  'The command “saydo report verify” computes every figure again from this report’s JSON, and prints this fingerprint:';
