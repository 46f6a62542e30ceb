// Figures in words, the same on pages, in reports and on the command line.
import { LABELS, type LabelValue } from '../../core/label.js';
import { VERDICTS, type Verdict } from '../../core/result.js';
import { count, percent, roughly } from '../../core/text.js';
import {
  blockOn,
  detailBasisOf,
  estimateOf,
  isExact,
  type Basis,
  type Block,
  type Comparison,
  type Evaluation,
  type Figure,
} from './evaluation.js';
import { CURRENT_METHOD, type Scored } from './sample.js';
import { flags } from './scored.js';

export const FIGURES = [
  { key: 'precision', name: 'Precision', meaning: 'Of its flags, how many are real failures' },
  { key: 'recall', name: 'Recall', meaning: 'Of the real failures, how many it flags' },
  { key: 'f1', name: 'F1', meaning: 'Precision and recall in one number' },
] as const;

export const VERDICT_MEANINGS: Record<Verdict, string> = {
  unsupported: 'flagged',
  supported: 'passed',
  insufficient_evidence: 'abstained',
  no_claim: 'nothing to judge',
  error: 'failed, or no result',
};

export const BASIS_NAMES: Record<Basis, string> = { population: 'all traffic', labelled: 'labelled set' };

const OTHER_LABELS =
  'Labels that were not drawn matter in two ways. Where a whole stratum is labelled, or very nearly, all its labels count. And once most interactions are labelled, an estimate that the labels rule out is moved to the nearest value that they allow.';

export const describeMethod = (method = CURRENT_METHOD): string[] => [
  'A label is scored against the result on the revision that its reviewer saw.',
  'A labelled failure that was not flagged is a miss, also when the detector abstained, saw no claim or failed.',
  'Labels of insufficient evidence, and disputed ones, are in the table but in neither precision nor recall.',
  'Figures for the labelled set count every label in force once, with exact (Clopper-Pearson) intervals at 95%. If flagged interactions were labelled more often than others, recall on all traffic is lower.',
  'Figures for all traffic use only labels that were drawn at random. Each is weighted by the number of interactions it stands for. Their intervals allow for one heavily weighted case that the sample may have missed, and contained the true value at least 95% of the time in simulations.',
  ...(method > 1 ? [OTHER_LABELS] : []),
  'Every interval assumes correct labels and independent interactions: mistakes by reviewers, and conversations that resemble each other, are not accounted for. If you stop labelling because a figure looks good, the 95% no longer holds.',
];

/**
 * With fewer misses than this among the drawn labels, estimated recall tends to be too high, so its interval is shown.
 */
const FEW_MISSES = 5;

export function describeInterval({ low, high }: { low: number; high: number }): string {
  return `${percent(low)} to ${percent(high)}`;
}

export interface Cell {
  value: string;
  /** The interval, or why there is no value. */
  detail?: string;
}

export function figureCell(figure: Figure): Cell {
  return figure.value === null
    ? { value: 'undefined', detail: figure.reason }
    : { value: percent(figure.value), detail: describeInterval(figure) };
}

export function cellText({ value, detail }: Cell): string {
  return detail ? `${value} (${detail})` : value;
}

/** The rows of a table with a column for each evaluation. */
export function figureRows(evaluations: Evaluation[]): { name: string; values: Cell[] }[] {
  const row = (name: string, cell: (evaluation: Evaluation) => Cell) => ({
    name,
    values: evaluations.map(cell),
  });
  const rowsIf = (test: (evaluation: Evaluation) => unknown, rows: () => ReturnType<typeof row>[]) =>
    evaluations.some(test) ? rows() : [];
  const decimal = (value: number | null) => ({ value: value?.toFixed(3) ?? 'undefined' });
  const figure = (given?: Figure) => (given ? figureCell(given) : { value: '–' });
  const estimated = evaluations.some(({ population }) => estimateOf({ population }));
  const on = (name: string, basis: Basis) => (estimated ? `${name}, ${BASIS_NAMES[basis]}` : name);
  const basis = detailBasisOf(evaluations);
  const detail = (name: string, cell: (block: Block) => Cell) =>
    row(on(name, basis), (one) => cell(blockOn(one, basis)));
  const main = [FIGURES[0], FIGURES[1]];
  const onBasis = (one: Basis) =>
    FIGURES.map(({ key, name }) => row(on(name, one), (evaluation) => figure(evaluation[one]?.[key])));
  const failureRate = row(on('Failure rate among claims', 'population'), ({ population }) =>
    figure(population?.failure_rate),
  );
  const [plain, estimates] = [onBasis('labelled'), estimated ? [...onBasis('population'), failureRate] : []];

  return [
    ...(evaluations.some(estimateOf) ? [...estimates, ...plain] : [...plain, ...estimates]),
    ...rowsIf(
      ({ since }) => since?.population,
      () =>
        main.map(({ key, name }) =>
          row(`${name}, samples drawn since the version`, ({ since }) => figure(since?.population?.[key])),
        ),
    ),
    ...rowsIf(
      ({ since }) => since?.labelled.n,
      () =>
        main.map(({ key, name }) =>
          row(`${name}, labels made since the version`, ({ since }) => figure(since?.labelled[key])),
        ),
    ),
    ...rowsIf(
      ({ labelled }) => labelTotal(labelled.table, 'insufficient_evidence'),
      () =>
        main.map(({ key, name }) =>
          detail(`${name} if undecided labels went either way`, ({ ranges: { [key]: range } }) => ({
            value: range ? [...new Set(range.map(percent))].join(' to ') : 'undefined',
          })),
        ),
    ),
    ...rowsIf(
      (one) => (blockOn(one, basis).evidence_coverage ?? 1) < 1,
      () => [
        detail('Claims that it decides', ({ evidence_coverage: share }) => ({
          value: share === null ? 'undefined' : percent(share),
        })),
        detail('Recall where it decides', ({ recall_decided }) => figure(recall_decided)),
      ],
    ),
    ...rowsIf(
      ({ claim_extraction }) => claim_extraction.recall.value !== null,
      () =>
        main.map(({ key }) =>
          row(`Finding claims: ${key}`, ({ claim_extraction }) => figure(claim_extraction[key])),
        ),
    ),
    detail('Average precision', ({ average_precision }) => decimal(average_precision)),
    detail('ROC AUC', ({ roc_auc }) => decimal(roc_auc)),
  ];
}

export function describeP(p: number): string {
  return p < 0.001 ? 'p < 0.001' : `p = ${p.toFixed(3)}`;
}

export function labelTotal(table: Block['table'], label: LabelValue): number {
  return VERDICTS.reduce((sum, verdict) => sum + table[verdict][label], 0);
}

export function verdictTotal(table: Block['table'], verdict: Verdict): number {
  return LABELS.reduce((sum, label) => sum + table[verdict][label], 0);
}

/** Whether every interaction is labelled, so that each label has the weight 1. */
function isCensus({ table, n, recall }: Block): boolean {
  return recall.value !== null && LABELS.reduce((sum, label) => sum + labelTotal(table, label), 0) === n;
}

export function missesSeen({ counts }: Block): number {
  return labelTotal(counts, 'unsupported') - counts.unsupported.unsupported;
}

/** "2 misses in the sample", if the estimate of recall rests on so few. */
export function fewMisses(block: Block): string | null {
  const misses = missesSeen(block);
  return block.recall.value !== null && misses < FEW_MISSES && !isCensus(block)
    ? `${count(misses, 'miss', 'misses')} in the sample`
    : null;
}

export function describeEvaluation(evaluation: Evaluation): string {
  const { detector, threshold, labelled } = evaluation;
  if (labelled.n === 0 && evaluation.not_run?.labelled)
    return `${detector} is not run on the labelled interactions, so it cannot be measured yet.`;
  if (labelled.n === 0) return `No interaction is labelled yet, so ${detector} cannot be measured.`;
  const estimate = estimateOf(evaluation);
  const counted = isExact(evaluation) || (estimate && isCensus(estimate) && estimate.n === labelled.n);
  if (estimate && !counted) return describeEstimate(evaluation, estimate);
  const { n, counts: table } = estimate ?? labelled;
  const subject = threshold === null ? detector : `At a threshold of ${threshold}, ${detector}`;
  const failures = labelTotal(table, 'unsupported');
  const alarms = `raised ${count(table.unsupported.supported, 'false alarm')}, on ${count(n, 'labelled interaction')}`;
  return failures
    ? `${subject} caught ${table.unsupported.unsupported.toLocaleString('en')} of ${count(failures, 'failure')} and ${alarms}.`
    : `${subject} ${alarms}. None is labelled unsupported.`;
}

/** A sample value of 0% or 100% does not prove the same of all traffic, so the interval's limit is given instead. */
function about({ value, low, high }: Record<'value' | 'low' | 'high', number>): string {
  if (value === 0) return `at most ${roughly(high)}`;
  return value === 1 ? `at least ${roughly(low)}` : `about ${roughly(value)}`;
}

function describeEstimate({ detector, threshold, sampling }: Evaluation, block: Block): string {
  const { precision, recall } = block;
  const traffic = count(sampling.interactions, 'interaction');
  const where =
    threshold === null ? `Across ${traffic}` : `At a threshold of ${threshold}, across ${traffic}`;
  const right = precision.value === null ? null : `${about(precision)} of its flags are right`;
  if (recall.value === null) return `${where}, what ${detector} misses is not known yet, but ${right}.`;
  const few = fewMisses(block);
  const caught = few
    ? `between ${roughly(recall.low)} and ${roughly(recall.high)} of the failures (${few})`
    : `${about(recall)} of the failures`;
  return `${where}, ${detector} catches ${caught}${right ? `, and ${right}` : ''}.`;
}

/** What a reader should know about the labels before trusting the figures. */
export function describeLabels({
  detector,
  lead,
  labels,
  not_run,
  population,
  sampling,
}: Evaluation): string[] {
  const total = labels.person + labels.model;
  return [
    labels.model > 0 && labels.person === 0 && 'All labels are model-labelled.',
    labels.model === 0 && labels.person > 0 && 'All labels are by people.',
    labels.model > 0 &&
      labels.person > 0 &&
      `${count(labels.model, 'label in force is', 'labels in force are')} model-labelled, and ${labels.person.toLocaleString('en')} by people.`,
    labels.in_sample > 0 &&
      `${labels.in_sample === total ? 'Every label' : `${labels.in_sample.toLocaleString('en')} of the ${count(total, 'label')}`} existed when ${detector} was written, so its figures are in-sample and may be optimistic.`,
    labels.awaiting_blind > 0 &&
      `${count(labels.awaiting_blind, 'label was', 'labels were')} given with the verdict in view, and will enter estimates and certification after a blind second label.`,
    labels.disputed > 0 &&
      `${count(labels.disputed, 'interaction is', 'interactions are')} disputed, and counted as insufficient evidence.`,
    labels.stale > 0 &&
      `${count(labels.stale, 'label is', 'labels are')} stale: the evidence has changed since.`,
    Boolean(not_run?.labelled) &&
      `Not run: ${count(not_run?.labelled ?? 0, 'labelled interaction')}, left out of these figures.`,
    Boolean(not_run?.sampled_from) &&
      (not_run?.labelled
        ? 'There is no estimate for all traffic until those are run.'
        : population !== null &&
          'Part of the unlabelled traffic is not run, which can widen the estimate’s intervals.'),
    labels.uncovered > 0 &&
      `${count(labels.uncovered, 'labelled interaction has', 'labelled interactions have')} no result from ${detector} on the revision that was labelled, which counts as an error.`,
    population !== null &&
      lead !== 'labelled' &&
      sampling.left_out > 0 &&
      `The estimate leaves out ${count(sampling.left_out, 'interaction')} that no labelled sample covers yet.`,
    sampling.unjudged > 0 && `There is no estimate for all traffic until ${detector} has run on all of it.`,
  ].filter((note) => note !== false);
}

/** What the labels say about the interactions that only one of two versions flags. */
export function describeDifferences({ a, b }: Comparison, rows: Scored[]) {
  const only = (index: number, label: LabelValue) =>
    rows.filter((row) => row.label === label && flags(row, index) && !flags(row, 1 - index)).length;
  return {
    failures: `${b.detector} catches ${count(only(1, 'unsupported'), 'labelled failure')} that ${a.detector} misses, and misses ${only(0, 'unsupported').toLocaleString('en')} that ${a.detector} catches.`,
    falseAlarms: `${b.detector} raises ${count(only(1, 'supported'), 'labelled false alarm')} that ${a.detector} avoids, and avoids ${only(0, 'supported').toLocaleString('en')} that ${a.detector} raises.`,
  };
}

/** Which version each paired share favours at 95% confidence, if either. */
export function favoured({ caught_share, false_flag_share }: Comparison) {
  const larger = (share: Figure) =>
    share.value === null ? null : share.low > 0.5 ? 'b' : share.high < 0.5 ? 'a' : null;
  const moreFalseAlarms = larger(false_flag_share);
  return {
    catches: larger(caught_share),
    fewerFalseAlarms: moreFalseAlarms && (moreFalseAlarms === 'a' ? 'b' : 'a'),
  } as const;
}

/** How many disagreements to suggest labelling at a time. */
const DISAGREEMENTS_ASKED = 100;

/** For an inconclusive comparison: how many disagreements to label, and the size of the draw that queues that many. */
export function disagreementsToLabel(comparison: Comparison): { labels: number; size: number } | null {
  const { catches, fewerFalseAlarms } = favoured(comparison);
  if (catches || fewerFalseAlarms || !comparison.disagreements?.unlabelled) return null;
  const { total, unlabelled } = comparison.disagreements;
  const labels = unlabelled > 2 * DISAGREEMENTS_ASKED ? DISAGREEMENTS_ASKED : unlabelled;
  // A draw also picks labelled disagreements, which need no work, so it has to be larger.
  return { labels, size: Math.round((labels * total) / unlabelled) };
}

/** Without weights, fewer labels than this can never show a significant difference between two versions. */
const FEWEST_TO_DIFFER = 6;

export function describeComparison(comparison: Comparison): string {
  const { a, b, fixed, broken, disagreements } = comparison;
  if (disagreements?.total === 0 && !fixed.length && !broken.length) {
    return `${a.detector} and ${b.detector} flag the same interactions.`;
  }
  const open = disagreementsToLabel(comparison);
  const which =
    open && open.labels === disagreements?.unlabelled
      ? `the ${count(open.labels, 'unlabelled interaction')}`
      : `${open?.labels} of the ${count(disagreements?.total ?? 0, 'interaction')}`;
  const advice = open ? `: label ${which} on which they disagree.` : '.';
  if (a.labelled.n === 0 && a.not_run?.labelled)
    return 'A version is not run on the labelled interactions, so the two cannot be compared yet.';
  if (a.labelled.n === 0)
    return `No interaction is labelled yet, so the versions cannot be compared${advice}`;
  if (!fixed.length && !broken.length) {
    const same = `${a.detector} and ${b.detector} flag the same interactions among those labelled supported or unsupported`;
    return open ? `${same}. That is not enough evidence${advice}` : `${same}.`;
  }
  const { catches, fewerFalseAlarms } = favoured(comparison);
  const shown = [
    catches && `${comparison[catches].detector} catches more failures`,
    fewerFalseAlarms && `${comparison[fewerFalseAlarms].detector} raises fewer false alarms`,
  ].filter(Boolean);
  const where = comparison.basis === 'population' ? ' across all traffic' : '';
  const why =
    Math.max(fixed.length, broken.length) < FEWEST_TO_DIFFER
      ? ' So few are enough because each drawn label stands for many interactions.'
      : '';
  const conclusion = shown.length
    ? `At 95% confidence, ${shown.join(', and ')}${where}.${why}`
    : `That is not enough evidence to say that either catches more failures or raises fewer false alarms${where}${advice}`;
  return `Against ${a.detector}, ${b.detector} fixes ${count(fixed.length, 'interaction')} and breaks ${broken.length.toLocaleString('en')}. ${conclusion}`;
}
