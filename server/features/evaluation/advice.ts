// What the figures mean for the reader.
import { VERDICTS } from '../../core/result.js';
import { count, roughly, sentences } from '../../core/text.js';
import { spanOf } from '../../stats/histogram.js';
import { UNDRAWN } from './draw.js';
import {
  estimateOf,
  isExact,
  type Block,
  type Comparison,
  type Evaluation,
  type Figure,
} from './evaluation.js';
import { drawTotal } from './sample.js';
import {
  describeLabels,
  describeP,
  favoured,
  figureCell,
  leadBasisOf,
  verdictTotal,
  type Cell,
} from './wording.js';

function flaggedShare({ table }: Block): number {
  return (
    verdictTotal(table, 'unsupported') /
    VERDICTS.reduce((sum, verdict) => sum + verdictTotal(table, verdict), 0)
  );
}

const visiblyDiffer = (a: number, b: number) => Math.abs(a - b) > 0.005 && roughly(a) !== roughly(b);

/** Why counting each label once gives other figures than the estimate. Null if nothing is estimated. */
export function describePlainCount(evaluation: Evaluation): string | null {
  const [estimate, { labelled }] = [estimateOf(evaluation), evaluation];
  if (!estimate || isExact(evaluation)) return null;
  const plain = labelled.recall.value;
  if (estimate.recall.value === null) {
    const counted =
      plain === null
        ? ''
        : ` Plain counting gives ${roughly(plain)}, but it sees only the misses that somebody happened to label.`;
    return `Recall cannot be estimated: ${estimate.recall.reason}.${counted}`;
  }
  const [amongLabels, inTraffic] = [flaggedShare(labelled), flaggedShare(estimate)];
  const higher =
    plain !== null && plain > estimate.recall.value && visiblyDiffer(plain, estimate.recall.value);
  if (higher && amongLabels > 1.25 * inTraffic) {
    return `Plain counting gives a higher recall, ${roughly(plain)}, because flagged interactions are ${roughly(amongLabels)} of the labels but only ${roughly(inTraffic)} of the traffic, so the failures it catches get labelled more often than those it misses.`;
  }
  const differing = (['recall', 'precision'] as const).flatMap((key) => {
    const [counted, weighted] = [labelled[key].value, estimate[key].value];
    const differs = counted !== null && weighted !== null && visiblyDiffer(counted, weighted);
    return differs ? [`a ${key} of ${roughly(counted)}`] : [];
  });
  return differing.length
    ? `Plain counting gives ${differing.join(' and ')}, because it takes every label once, however it was chosen. The estimate takes only drawn labels, each for as many interactions as it stands for.`
    : 'Plain counting of the labels gives much the same figures.';
}

/** Null unless a precision was asked for. */
export function describeCertification({ thresholds, labelled, sampling }: Evaluation): string | null {
  if (!thresholds.certification) return null;
  const { target, outcome, recall, more_labels } = thresholds.certification;
  const precision = `precision of ${Number((target * 100).toFixed(4))}%`;
  if (outcome === 'certified') {
    const where = thresholds.basis === 'population' ? 'all traffic' : 'interactions like the labelled ones';
    return `At the threshold ${thresholds.min_precision}, a ${precision} is certified at 95% confidence for ${where}. Recall there is ${roughly(recall ?? 0)}.`;
  }
  const [from, to] = spanOf(labelled.histogram);
  const causes = {
    too_few_labels: `${sampling.unlabelled === 0 ? 'everything is labelled, so it would take new traffic with' : 'it would take'} roughly ${count(more_labels ?? 0, 'more labelled flag')}, if they turn out like those so far`,
    too_imprecise:
      to - from < 0.03
        ? 'these scores lie too close together for certification, which tries thresholds in steps of 0.01'
        : 'the highest scores are not clearly that precise, so it would take a better rule or a lower target',
    incomplete_sample:
      'part of the traffic has no drawn label, so it would take a labelled stratified sample',
  };
  return `Cannot certify a ${precision}: ${causes[outcome]}.`;
}

/** What the leading figures rest on. */
export function describeBasis(evaluations: Evaluation[]): string {
  const [first] = evaluations;
  if (evaluations.every(isExact)) return 'Every interaction is labelled, so the counts are exact.';
  if (leadBasisOf(evaluations) === 'labelled' || !first?.population) {
    return 'These figures describe the labelled interactions, not all traffic.';
  }
  const inFull = first.sampling.draws.some((draw) => drawTotal(draw, 'others'));
  const chosen = inFull
    ? 'that were drawn at random or belong to a fully labelled stratum'
    : 'drawn at random';
  return `Estimated for all traffic from ${count(first.population.n, 'label')} ${chosen}.`;
}

/** The caveats that can be folded away, each once. */
export function describeCaveats(evaluations: Evaluation[]): string[] {
  const [first, second] = evaluations;
  const plain = first && !second && leadBasisOf(evaluations) === 'population' && describePlainCount(first);
  return [
    ...(plain ? [plain] : []),
    ...new Set(evaluations.flatMap(describeLabels)),
    '“Likely” gives the 95% interval: what to expect of more traffic like this.',
  ];
}

/** Without weights, fewer labels than this can never show a significant difference between two versions. */
const FEWEST_TO_DIFFER = 6;

/** How the conclusion of a comparison follows from `differenceRows`. */
export function describeSignificance(comparison: Comparison): string {
  const { fixed, broken, p_value: p } = comparison;
  const few = Math.max(fixed.length, broken.length) < FEWEST_TO_DIFFER;
  return sentences(
    'There is enough evidence when the interval of a share does not include 50%.',
    few &&
      Object.values(favoured(comparison)).some(Boolean) &&
      'So few are enough because each drawn label stands for many interactions.',
    p !== null && `Exact McNemar test on fixed against broken: ${describeP(p)}.`,
  ).join(' ');
}

/** A difference between two shares, in percentage points. */
function signedPoints(difference: number): string {
  const size = Math.abs(difference * 100).toFixed(1);
  return `${Number(size) === 0 ? '' : difference < 0 ? '−' : '+'}${size}`;
}

interface DifferenceRow {
  name: string;
  cell: Cell;
  figure: Figure;
  /** The value at which the versions are equal: 0 for a difference, 0.5 for a share. */
  even: number;
}

/** The two shares that decide a comparison, and then the size of the change. */
export function differenceRows(comparison: Comparison): DifferenceRow[] {
  const share = (what: string, figure: Figure) => ({
    name: `${what} by only one version: share by ${comparison.b.detector}`,
    cell: figureCell(figure),
    figure,
    even: 0.5,
  });
  const change = (name: string, figure: Figure) => ({
    name: `Change in ${name}`,
    cell:
      figure.value === null
        ? figureCell(figure)
        : {
            value: `${signedPoints(figure.value)} points`,
            detail: `${signedPoints(figure.low)} to ${signedPoints(figure.high)}`,
          },
    figure,
    even: 0,
  });
  return [
    share('Failures caught', comparison.caught_share),
    share('False alarms raised', comparison.false_flag_share),
    change('recall', comparison.recall_difference),
    change('precision', comparison.precision_difference),
  ];
}

const STRATUM_NAMES: Partial<Record<string, string>> = {
  all: 'Everything',
  flag: 'Flagged',
  high_pass: 'Passed with a high score',
  low_pass: 'Passed with a low score',
  abstain: 'Abstained or failed',
  no_claim: 'No claim',
  disagree: 'Flagged by only one',
  both: 'Flagged by both',
  only_a: 'Flagged by the first only',
  only_b: 'Flagged by the second only',
  neither: 'Flagged by neither',
  [UNDRAWN]: 'The rest',
};

/** A draw's strata with their display names, in the order of `STRATUM_NAMES`. */
export function namedStrata<T extends { name: string }>(strata: T[]): T[] {
  const names = new Map(
    Object.entries({ '': '', 'a:': 'First release: ', 'b:': 'Second release: ' }).flatMap(([prefix, words]) =>
      Object.entries(STRATUM_NAMES).map(([key, name]) => [prefix + key, `${words}${name}`]),
    ),
  );
  const order = [...names.keys()];
  return strata
    .toSorted((a, b) => order.indexOf(a.name) - order.indexOf(b.name))
    .map((stratum) => ({ ...stratum, name: names.get(stratum.name) ?? stratum.name }));
}

/** How a queue's items were chosen. This reveals verdicts, so reviewers never see it. */
export function describeStrategy(strategy: string, detectors: string[]): string {
  const names = detectors.join(' and ');
  const described: Partial<Record<string, string>> = {
    stratified: `A sample stratified by ${names}`,
    flagged: `Flagged by ${names}`,
    disagreement: `Disagreements of ${names}`,
    threshold: `Scores of ${names} near a threshold`,
    instrumentation: `Incomplete records, and abstentions of ${names}`,
  };
  return described[strategy] ?? 'A random sample';
}
