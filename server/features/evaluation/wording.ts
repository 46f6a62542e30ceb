// Figures in words, the same on pages, in reports and on the command line.
import { LABELS, type LabelValue } from '../../core/label.js';
import { VERDICTS, type Verdict } from '../../core/result.js';
import { count, percent, roughly, sentences } from '../../core/text.js';
import {
  basisOf,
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

/** With fewer labelled failures than this, only counts are given. */
export const ENOUGH_FAILURES = 10;

/** An interval wider than this tells a reader nothing. */
const WIDEST = 0.7;

export const NOT_KNOWN = 'not known';

export function hasTooFewLabels({ labelled }: Evaluation): boolean {
  return labelTotal(labelled.counts, 'unsupported') < ENOUGH_FAILURES;
}

export function isKnown(figure: Figure): boolean {
  return figure.value !== null && figure.high - figure.low <= WIDEST;
}

/** What the opening figures rest on. Too few labels are counted, not weighted. */
export function leadBasisOf(evaluations: Evaluation[]): Basis {
  return evaluations.some(hasTooFewLabels) ? 'labelled' : basisOf(evaluations);
}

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
    ? { value: NOT_KNOWN, detail: figure.reason }
    : { value: percent(figure.value), detail: describeInterval(figure) };
}

export function cellText({ value, detail }: Cell): string {
  return detail ? `${value} (${detail})` : value;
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

/** Whether the figures that lead are estimates, and not counts of labels. */
export function isWeighted(evaluation: Evaluation): boolean {
  const estimate = estimateOf(evaluation);
  return (
    estimate !== null && !isExact(evaluation) && !(isCensus(estimate) && estimate.n === evaluation.labelled.n)
  );
}

export function missesSeen({ counts }: Block): number {
  return labelTotal(counts, 'unsupported') - counts.unsupported.unsupported;
}

/** "only 2 misses in the sample", if the estimate of recall rests on so few. */
export function fewMisses(block: Block): string | null {
  const misses = missesSeen(block);
  return block.recall.value !== null && misses < FEW_MISSES && !isCensus(block)
    ? `${misses ? `only ${count(misses, 'miss', 'misses')}` : 'no miss'} in the sample`
    : null;
}

export function describeEvaluation(evaluation: Evaluation): string {
  const { detector, threshold, labelled } = evaluation;
  if (labelled.n === 0 && evaluation.not_run?.labelled)
    return `${detector} is not run on the labelled interactions, so it cannot be measured yet.`;
  if (labelled.n === 0) return `No interaction is labelled yet, so ${detector} cannot be measured.`;
  const say = (text: string) => (threshold === null ? text : `at a threshold of ${threshold}, ${text}`);
  const counted = (block: Block) => say(`${detector} ${describeCounts(block)}`);
  if (hasTooFewLabels(evaluation)) return `Too few labels to tell yet: ${counted(labelled)}.`;
  const estimate = estimateOf(evaluation);
  const estimated = estimate && isWeighted(evaluation) ? describeEstimate(evaluation, estimate) : undefined;
  if (estimated === null) return `Too few drawn labels to tell for all traffic yet: ${counted(labelled)}.`;
  const text = estimated ? say(estimated) : counted(estimate ?? labelled);
  // A detector's name keeps its case.
  return `${estimated || threshold !== null ? text.charAt(0).toUpperCase() + text.slice(1) : text}.`;
}

function describeCounts({ n, counts }: Block): string {
  const failures = labelTotal(counts, 'unsupported');
  const alarms = `raised ${count(counts.unsupported.supported, 'false alarm')}, on ${count(n, 'labelled interaction')}`;
  return failures
    ? `caught ${counts.unsupported.unsupported.toLocaleString('en')} of ${count(failures, 'failure')} and ${alarms}`
    : `${alarms} without a failure`;
}

/** A sample value of 0% or 100% does not prove the same of all traffic, so the interval's limit is given instead. */
function about({ value, low, high }: Record<'value' | 'low' | 'high', number>): string {
  if (value === 0) return `at most ${roughly(high)}`;
  return value === 1 ? `at least ${roughly(low)}` : `about ${roughly(value)}`;
}

/** Null if the sample says too little about both figures. */
function describeEstimate({ detector, sampling }: Evaluation, block: Block): string | null {
  const { precision, recall } = block;
  const where = `across ${count(sampling.interactions, 'interaction')}`;
  const right =
    precision.value !== null && isKnown(precision) ? `${about(precision)} of its flags are right` : null;
  if (recall.value === null || !isKnown(recall))
    return right && `${where}, what ${detector} misses is not known yet, but ${right}`;
  const caught = fewMisses(block)
    ? `between ${roughly(recall.low)} and ${roughly(recall.high)}`
    : about(recall);
  return `${where}, ${detector} catches ${caught} of the failures${right ? `, and ${right}` : ''}`;
}

/** What makes the figures wrong or partial. It is never folded away. */
export function describeWarnings({ detector, labels, not_run, sampling }: Evaluation): string[] {
  return sentences(
    Boolean(not_run?.labelled) &&
      `Not run: ${count(not_run?.labelled ?? 0, 'labelled interaction')}, left out of these figures.`,
    labels.uncovered > 0 &&
      `${count(labels.uncovered, 'labelled interaction has', 'labelled interactions have')} no result from ${detector} on the revision that was labelled, which counts as an error.`,
    sampling.unjudged > 0 && `There is no estimate for all traffic until ${detector} has run on all of it.`,
  );
}

/** The words that change how figures are read. `describeLabels` explains them. */
export function tagsOf(evaluations: Evaluation[]): string[] {
  const { model = 0, person = 0 } = evaluations[0]?.labels ?? {};
  return sentences(
    evaluations.some(({ labels }) => labels.in_sample > 0) && 'In-sample',
    model > 0 && (person ? 'Partly model-labelled' : 'Model-labelled'),
  );
}

/** What else a reader may want to know about the labels. */
export function describeLabels({
  detector,
  lead,
  labels,
  not_run,
  population,
  sampling,
}: Evaluation): string[] {
  const total = labels.person + labels.model;
  return sentences(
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
    Boolean(not_run?.sampled_from) &&
      (not_run?.labelled
        ? 'There is no estimate for all traffic until those are run.'
        : population !== null &&
          'Part of the unlabelled traffic is not run, which can widen the estimate’s intervals.'),
    population !== null &&
      lead !== 'labelled' &&
      sampling.left_out > 0 &&
      `The estimate leaves out ${count(sampling.left_out, 'interaction')} that no labelled sample covers yet.`,
  );
}

/** What the second version does that the first does not, on the labelled interactions. */
function changesOf(rows: Scored[]) {
  const only = (index: number, label: LabelValue) =>
    rows.filter((row) => row.label === label && flags(row, index) && !flags(row, 1 - index)).length;
  return {
    caught: only(1, 'unsupported'),
    missed: only(0, 'unsupported'),
    added: only(1, 'supported'),
    removed: only(0, 'supported'),
  };
}

/** What the labels say about the interactions that only one of two versions flags. */
export function describeDifferences({ a, b }: Comparison, rows: Scored[]) {
  const { caught, missed, added, removed } = changesOf(rows);
  return {
    failures: `${b.detector} catches ${count(caught, 'labelled failure')} that ${a.detector} misses, and misses ${missed.toLocaleString('en')} that ${a.detector} catches.`,
    falseAlarms: `${b.detector} raises ${count(added, 'labelled false alarm')} that ${a.detector} avoids, and avoids ${removed.toLocaleString('en')} that ${a.detector} raises.`,
  };
}

/** "catches 21 more failures, misses 2 more and removes 5 false alarms" */
function describeChanges(rows: Scored[]): string {
  const { caught, missed, added, removed } = changesOf(rows);
  const parts = sentences(
    caught > 0 && `catches ${count(caught, 'more failure')}`,
    missed > 0 && `misses ${caught ? count(missed, 'more', 'more') : count(missed, 'more failure')}`,
    removed > 0 && `removes ${count(removed, 'false alarm')}`,
    added > 0 && `adds ${removed ? added.toLocaleString('en') : count(added, 'false alarm')}`,
  );
  return new Intl.ListFormat('en-GB').format(parts);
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

/** With the labelled `rows`, it says which kinds of mistake are fixed and broken. */
export function describeComparison(comparison: Comparison, rows?: Scored[]): string {
  const { a, b, fixed, broken, disagreements } = comparison;
  const same = !fixed.length && !broken.length;
  if (same && disagreements?.total === 0)
    return `${a.detector} and ${b.detector} flag the same interactions.`;
  if (a.labelled.n === 0 && a.not_run?.labelled)
    return 'A version is not run on the labelled interactions, so the two cannot be compared yet.';
  if (a.labelled.n === 0) return 'No interaction is labelled yet, so the versions cannot be compared.';
  if (same) {
    const open = disagreements?.unlabelled ? ': not enough evidence to say which is better' : '';
    return `${a.detector} and ${b.detector} flag the same interactions among those labelled supported or unsupported${open}.`;
  }
  const changes = rows
    ? describeChanges(rows)
    : `fixes ${count(fixed.length, 'interaction')} and breaks ${broken.length.toLocaleString('en')}`;
  // The figures beside the sentence are then estimates, which are larger than these counts.
  const where = leadBasisOf([a, b]) === 'population' && isWeighted(b) ? ' among the labels' : '';
  return `Against ${a.detector}, ${b.detector} ${changes}${where}: ${describeEvidence(comparison)}`;
}

function describeEvidence(comparison: Comparison): string {
  const { b, basis } = comparison;
  const { catches, fewerFalseAlarms } = favoured(comparison);
  if (!catches && !fewerFalseAlarms)
    return hasTooFewLabels(b)
      ? 'too few labels to tell which is better.'
      : 'not enough evidence to say which is better.';
  const shown = sentences(
    catches !== null && `catches ${catches === 'b' ? 'more' : 'fewer'} failures`,
    fewerFalseAlarms !== null && `raises ${fewerFalseAlarms === 'b' ? 'fewer' : 'more'} false alarms`,
  );
  const mixed = catches && fewerFalseAlarms && catches !== fewerFalseAlarms;
  return `enough evidence that it ${shown.join(mixed ? ' but ' : ' and ')}${basis === 'population' ? ' across all traffic' : ''}.`;
}
