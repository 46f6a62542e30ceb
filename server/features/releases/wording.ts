// The sentences and table rows that the page, the command and the report share.
import { count, percent, roughly, sentences, toWords } from '../../core/text.js';
import { direction } from '../../stats/difference.js';
import type { Estimate } from '../../stats/interval.js';
import { describeInterval } from '../evaluation/index.js';
import type { ReleaseComparison, ReleaseExample, ReleaseFigures } from './comparison.js';
import { MIX_SAMPLE } from './groups.js';
import { flagDifference } from './measure.js';

const number = (n: number) => n.toLocaleString('en');

/** A difference of two shares in percentage points, without its sign. */
const size = (share: number) => roughly(Math.abs(share)).replace('%', '');
export const points = (share: number): string => `${size(share)} points`;
export const signed = (share: number): string => `${share < 0 ? '−' : share > 0 ? '+' : ''}${size(share)}`;
export const signedRange = ({ low, high }: Estimate): string => `${signed(low)} to ${signed(high)}`;

const flagsOf = ({ flagged, n, unjudged }: ReleaseFigures) => `${number(flagged)} of ${number(n - unjudged)}`;
const failsOf = ({ failed_share }: ReleaseFigures) => roughly(failed_share?.value ?? 0);

/** Whether less than half of the difference is left at a common mix of intents, or the other release leads there. */
function isFromMix({ difference, intents: { common_mix } }: ReleaseComparison): boolean {
  const sign = difference ? direction(difference) : 0;
  return Boolean(
    sign && common_mix && sign * common_mix.difference.value < (sign * (difference?.value ?? 0)) / 2,
  );
}

export function describeReleases(comparison: ReleaseComparison): string {
  const cause = isFromMix(comparison) ? ' Most of the difference comes from a different mix of intents.' : '';
  const describe = comparison.basis === 'labels' ? describeByLabels : describeByFlags;
  return describe(comparison) + cause + describeCoverageGap(comparison);
}

/** A gap in evidence coverage this large belongs in the conclusion. */
const COVERAGE_GAP = 0.2;

function describeCoverageGap({ a, b, lost_evidence }: ReleaseComparison): string {
  const [inA, inB] = [a.evidence_coverage, b.evidence_coverage];
  if (lost_evidence || inA === null || inB === null || Math.abs(inA - inB) < COVERAGE_GAP) return '';
  if (a.flagged_rate === null || b.flagged_rate === null) return '';
  const [less, more] = [inA, inB].toSorted((x, y) => x - y).map((share) => roughly(1 - share));
  return ` ${(inA < inB ? a : b).release} has too little evidence to judge ${less} of its claims, against ${more}.`;
}

/** A rate whose interval is wider than this is not worth stating. */
const TOO_WIDE = 0.5;

export function isTooFew({ a, b, conclusion, lost_evidence }: ReleaseComparison): boolean {
  const wide = [a, b].some(({ failed_share: one }) => one && one.high - one.low > TOO_WIDE);
  return wide && conclusion === 'unclear' && !lost_evidence;
}

function describeByLabels(comparison: ReleaseComparison): string {
  const { a, b, conclusion, difference, lost_evidence } = comparison;
  const labelled = ({ labels }: ReleaseFigures) => `${number(labels.failed)} of ${number(labels.counted)}`;
  if (isTooFew(comparison))
    return `Too few labels to tell whether ${b.release} is better than ${a.release}: ${labelled(b)} labelled interactions failed, against ${labelled(a)}.`;
  const rates = `${failsOf(b)} of its interactions fail, against ${failsOf(a)}`;
  if (conclusion !== 'unclear')
    return `${b.release} is ${conclusion === 'b_better' ? 'better' : 'worse'} than ${a.release}: ${rates}.`;
  if (!lost_evidence)
    return `The labels cannot tell whether ${b.release} is better than ${a.release}: ${rates}, which may be chance.`;
  const [leader, other] = (difference?.value ?? 0) < 0 ? [b, a] : [a, b];
  const lacking = ({ insufficient_share }: ReleaseFigures) => roughly(insufficient_share ?? 0);
  return `${leader.release} shows fewer failures than ${other.release}, but missing evidence may hide them: ${lacking(leader)} of its interactions lack evidence, against ${lacking(other)}.`;
}

function describeByFlags({ a, b, detector, difference }: ReleaseComparison): string {
  if (!difference) {
    const behind = a.flagged_rate === null ? a : b;
    return `${a.release} and ${b.release} cannot be compared yet: ${detector} has judged ${number(behind.n - behind.unjudged)} of the ${count(behind.n, 'interaction')} of ${behind.release}. Run it, or label a sample.`;
  }
  const counts = `${flagsOf(b)} interactions, against ${flagsOf(a)}`;
  const [sign, pair] = [direction(difference), `${b.release} is flagged`];
  return sign
    ? `${pair} ${sign > 0 ? 'more' : 'less'} often than ${a.release}: ${counts}. Labels would settle whether it really fails ${sign > 0 ? 'more' : 'less'}.`
    : `Only labels can tell whether ${b.release} is better than ${a.release}. It is flagged in ${counts}.`;
}

/**
 * Why `--fail-on-regression` fails, or null if it passes. Without any figure it fails too. The first few labels of a
 * queue do not overrule the flags, or to start labelling would turn the check green.
 */
export function regressionIn(comparison: ReleaseComparison): string | null {
  const { a, b, basis, conclusion, difference, open_labels } = comparison;
  if (conclusion === 'a_better' || !difference) return describeReleases(comparison);
  const isOpen = conclusion === 'unclear' && (basis === 'flags' || open_labels > 0 || isTooFew(comparison));
  const flags = flagDifference([a, b]);
  if (!isOpen || !flags || direction(flags) <= 0) return null;
  return basis === 'flags'
    ? describeReleases(comparison)
    : `${b.release} is flagged more often than ${a.release}: ${flagsOf(b)} interactions, against ${flagsOf(a)}. More labels would settle whether it really fails more.`;
}

export function describeNextStep({ next, conclusion, lost_evidence, b }: ReleaseComparison): string {
  if (next?.action === 'finish')
    return `Label the ${count(next.size, 'item')} left in the queue "${next.queue}". ${describeReach(next.detects)}`;
  if (next)
    return `Label ${count(next.size, 'interaction')} of both releases. ${describeReach(next.detects)}`;
  if (conclusion === 'a_better')
    return `Before ${b.release} gets more traffic, look at the kinds of failure that grew.`;
  if (conclusion === 'b_better') return `Keep ${b.release}. The labels give no reason to go back.`;
  return lost_evidence
    ? 'Record the evidence that is missing, and compare again.'
    : 'Every interaction has a label. Only more interactions can tell the releases apart.';
}

function describeReach(detects: number): string {
  return detects < 1
    ? `That can show a difference of about ${points(detects)}.`
    : 'That is too few to show a difference.';
}

export const kindName = (reason: string | null): string => (reason ? toWords(reason) : 'No reason given');

export interface Rows {
  head: string[];
  rows: string[][];
}

export function figureRows({ a, b, basis, detector }: ReleaseComparison): Rows {
  const share = (value: number | null) => (value === null ? 'not known' : percent(value));
  const row = (name: string, cell: (side: ReleaseFigures) => string) => [name, cell(a), cell(b)];
  const failing = ({ failed_share: one }: ReleaseFigures) =>
    one ? `${percent(one.value)} (${describeInterval(one)})` : '';
  const byLabels = [
    row('Fail, by labels (95% interval)', failing),
    row('Lack evidence, by labels', (side) => share(side.insufficient_share)),
  ];
  return {
    head: ['Interactions', a.release, b.release],
    rows: [
      ...(basis === 'labels' ? byLabels : []),
      row(`Flagged by ${detector}`, (side) => `${flagsOf(side)} (${share(side.flagged_rate)})`),
      row('With a claim', (side) => share(side.claim_share)),
      row('Evidence coverage', (side) => share(side.evidence_coverage)),
    ],
  };
}

export function kindRows({ a, b, basis, kinds }: ReleaseComparison): Rows {
  const cell = (part: { count: number; share: number }) =>
    `${count(part.count, basis === 'labels' ? 'label' : 'flag')} (${percent(part.share)})`;
  return {
    head: ['Kind of failure', a.release, b.release, 'Change'],
    rows: kinds
      .toSorted((x, y) => Math.abs(y.change) - Math.abs(x.change))
      .map((kind) => [kindName(kind.reason), cell(kind.a), cell(kind.b), `${signed(kind.change)} points`]),
  };
}

export function intentRows({ a, b, intents }: ReleaseComparison): Rows {
  const cell = (part: { count: number; share: number }) => `${number(part.count)} (${percent(part.share)})`;
  return {
    head: ['Intent', a.release, b.release],
    rows: intents.groups.map((one) => [
      one.intent ?? (one.of ? 'Erased' : 'Other, or none'),
      cell(one.a),
      cell(one.b),
    ]),
  };
}

export function describeMix({
  a,
  b,
  basis,
  intents: { differ, groups, common_mix: mix },
}: ReleaseComparison): string {
  if (!groups.length)
    return 'The records name no common intents, so the releases may have had different work to do.';
  if (!differ) return 'The releases had much the same mix of intents.';
  if (!mix) return 'The releases had different mixes of intents, and no rates at a common mix are known.';
  const part =
    mix.covers < 0.995
      ? ` That covers the ${roughly(mix.covers)} of interactions whose intent both have.`
      : '';
  return `The releases had different mixes of intents. At a common mix, ${roughly(mix.b.value)} of ${b.release} would ${basis === 'labels' ? 'fail' : 'be flagged'}, against ${roughly(mix.a.value)} of ${a.release}: ${signed(mix.difference.value)} points (95% interval ${signedRange(mix.difference)}).${part}`;
}

type Pairs = NonNullable<ReleaseComparison['pairs']>;

export function describePairs({ attribute, worse, better, same, undecided, unpaired }: Pairs): string {
  return sentences(
    `By ${attribute}, ${count(worse.length, 'task')} got worse, ${number(better.length)} got better and ${number(same)} stayed the same.`,
    undecided > 0 && `${count(undecided, 'task lacks', 'tasks lack')} evidence in one release.`,
    unpaired > 0 && `${count(unpaired, 'task')} ran in only one release.`,
  ).join(' ');
}

export const TASKS_SHOWN = 50;

/** The tasks that got worse and then those that got better, up to a limit for each. */
export function changedTasks({ worse, better }: Pairs) {
  const runs = ({ n, failed }: { n: number; failed: number }) =>
    n > 1 ? `${number(failed)} of ${number(n)} failed` : failed ? 'Failed' : 'Passed';
  return Object.entries({ Worse: worse, Better: better }).flatMap(([change, tasks]) =>
    tasks.slice(0, TASKS_SHOWN).map((one) => ({
      ...one,
      cells: [one.task ?? 'Erased', change, runs(one.a), runs(one.b), one.labelled ? 'Labels' : 'Detector'],
    })),
  );
}

export function taskRows({ a, b }: ReleaseComparison, pairs: Pairs): Rows {
  const rows = changedTasks(pairs).map(({ cells }) => cells);
  return { head: [pairs.attribute, 'Change', a.release, b.release, 'Judged by'], rows };
}

export function describeExample({ quote, finding, reason }: ReleaseExample): string {
  if (quote === null) return 'This interaction has been erased.';
  return `${quote ? `“${quote}”` : 'The agent says nothing.'} ${finding ?? `${kindName(reason)}.`}`;
}

/** What limits the conclusion. */
export function describeLimits({ a, b, basis, detector, open_labels }: ReleaseComparison): string[] {
  const [sides, byLabels] = [[a, b], basis === 'labels'];
  const [counted, byModels] = [a.labels.counted + b.labels.counted, a.labels.by_models + b.labels.by_models];
  return sentences(
    byLabels &&
      byModels > 0 &&
      `${byModels === counted ? 'All labels are' : `Of the ${number(counted)} labels, ${count(byModels, 'is', 'are')}`} model-labelled.`,
    byLabels &&
      (open_labels > 0 || sides.some(({ labels }) => labels.samples > 1)) &&
      `${open_labels ? 'The queue is not finished' : 'The labels come from more than one queue'}. The 95% holds for a sample whose size was fixed beforehand: to label until a difference appears makes a false one more likely.`,
    ...sides.map(
      ({ release, left_out, n }) =>
        byLabels &&
        left_out > 0 &&
        `The estimate leaves out ${number(left_out)} of the ${count(n, 'interaction')} of ${release}, which no queue could draw.`,
    ),
    ...sides.map(
      ({ release, unjudged }) =>
        unjudged > 0 && `${detector} has not judged ${count(unjudged, 'interaction')} of ${release}.`,
    ),
  );
}

export function describeReleaseMethod({ a, b, basis, intents }: ReleaseComparison): string[] {
  return sentences(
    ...(basis === 'labels'
      ? [
          `The rates rest on ${count(a.labels.counted, 'label')} of ${a.release} and ${number(b.labels.counted)} of ${b.release}. Each label counts for as many interactions as it stands for, so the detector’s mistakes do not bias the rates, and a share can differ from the plain count.`,
          'The interval of the difference combines those of the two rates (MOVER). A release is called better only if that interval excludes zero, also when its excess of missing evidence is counted as failure.',
        ]
      : [
          'No labelled sample covers both releases, so these figures count flags. A release that only words things differently can move the flags, so they never decide which is better.',
        ]),
    'Evidence coverage is the share of claims that the detector could decide.',
    intents.groups.length > 0 &&
      Math.max(a.n, b.n) > MIX_SAMPLE &&
      `Intents are counted in a sample of ${number(MIX_SAMPLE)} interactions of each release.`,
  );
}
