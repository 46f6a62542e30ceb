// The one thing to do after reading an evaluation or a comparison.
import { count } from '../../core/text.js';
import { estimateOf, isExact, type Comparison, type Evaluation } from './evaluation.js';
import { drawTotal } from './sample.js';
import { ENOUGH_FAILURES, favoured, hasTooFewLabels, isKnown, labelTotal, missesSeen } from './wording.js';

/** The fields of a request for a queue. */
interface Draw {
  strategy: string;
  detector: string;
  against?: string;
  size: number;
  frame: string;
}

export type Step = { text: string } & (
  | { action: 'run' | 'import' | 'edit' | 'promote' | 'report' }
  | { action: 'finish'; queue: string }
  | { action: 'draw'; draw: Draw; button: string }
);

/** The size of a sample that nothing else gives a size for. */
const SAMPLE = 200;
const MANY_MISTAKES = 10;

const RUN: Step = {
  action: 'run',
  text: 'Run the detector on what it has not judged yet. You see the calls and their cost first.',
};
const REPORT: Step = {
  action: 'report',
  text: 'Keep these figures, and measure again when the agent or the detector changes.',
};

function describeUnlabelled(queue: string, items: number): string {
  return `In the queue “${queue}”, ${count(items, 'item has', 'items have')} no label yet.`;
}

/** What to label next. Null when more labels would add little. */
function describeNext({ next, labelled, population, sampling }: Evaluation): string | null {
  if (!next) return null;
  if (next.action === 'finish') {
    return `${describeUnlabelled(next.queue, next.size)} Labelling them makes the estimate more precise.`;
  }
  if (next.action === 'rest') {
    return `Only ${count(next.size, 'interaction is', 'interactions are')} left to label, which is less work than another sample.`;
  }
  const { size, strategy, narrows } = next;
  const sample = `a sample of ${size.toLocaleString('en')}`;
  if (narrows) {
    const points = (width: number) => Math.round(width * 100);
    const what = strategy === 'flagged' ? `a sample of ${count(size, 'flag')}` : sample;
    return `Label ${what} to narrow the likely range of ${narrows.figure} from ${points(narrows.from)} points to about ${points(narrows.to)}.`;
  }
  if (!population?.ranges.failure_rate) {
    return `Label ${sample} to learn precision and recall on all traffic.${labelled.n ? ' Items that have a label already count at once.' : ''}`;
  }
  return population.recall.value === null && next.frame === 'all'
    ? `The drawn labels hold no failure yet. Label ${sample} to look for some.`
    : `Label ${sample} to bring in the ${count(sampling.left_out, 'interaction')} that the estimate leaves out.`;
}

function labelling(evaluation: Evaluation): Step | null {
  const { detector, labelled, sampling } = evaluation;
  const { unlabelled = SAMPLE } = sampling;
  const failures = labelTotal(labelled.counts, 'unsupported');
  const lack =
    hasTooFewLabels(evaluation) &&
    `It takes at least ${ENOUGH_FAILURES} labelled failures to tell, and you have ${failures || 'none'}.`;
  if (lack && !unlabelled)
    return { action: 'import', text: `Import more interactions: all are labelled. ${lack}` };
  const sample = {
    action: 'draw',
    strategy: 'stratified',
    frame: 'all',
    size: Math.min(SAMPLE, unlabelled),
  } as const;
  const next = evaluation.next ?? (lack && sample);
  if (!next) return null;
  const text = lack ? `Label more interactions. ${lack}` : (describeNext(evaluation) ?? '');
  if (next.action === 'finish') return { action: 'finish', queue: next.queue, text };
  // A queue for the rest takes everything, and its labelled items are done at once.
  const { strategy, size, frame } =
    next.action === 'rest' ? { strategy: 'random', size: next.of, frame: 'all' } : next;
  const button = `Label ${count(next.size, 'interaction')}`;
  return { action: 'draw', draw: { strategy, detector, size, frame }, button, text };
}

/** Whether the figures hold for all traffic, and rest on enough failures. */
export function isMeasured(evaluation: Evaluation): boolean {
  const recall = estimateOf(evaluation)?.recall;
  return !hasTooFewLabels(evaluation) && (isExact(evaluation) || (recall !== undefined && isKnown(recall)));
}

/**
 * The first that applies: run, label, edit, report. `editable` says whether the version has a rule to edit.
 * Many mistakes come before labels that would only narrow the figures, unless the rule was fitted to these labels.
 */
export function stepAfter(evaluation: Evaluation, editable: boolean): Step {
  const { not_run, labelled, labels } = evaluation;
  if (not_run) return RUN;
  const mistakes = missesSeen(labelled) + labelled.counts.unsupported.supported;
  const text = `Improve the rule: it makes ${count(mistakes, 'mistake')} on these labels.`;
  const edit: Step | null = editable && mistakes ? { action: 'edit', text } : null;
  const isUrgent = mistakes >= MANY_MISTAKES && isMeasured(evaluation) && !labels.in_sample;
  return (isUrgent ? edit : null) ?? labelling(evaluation) ?? edit ?? REPORT;
}

/** How many disagreements to suggest labelling at a time. */
const DISAGREEMENTS_ASKED = 100;

/** For an inconclusive comparison: how many disagreements to label, and the size of the draw that queues that many. */
function disagreementsToLabel(comparison: Comparison): { labels: number; size: number } | null {
  const { catches, fewerFalseAlarms } = favoured(comparison);
  if (catches || fewerFalseAlarms || !comparison.disagreements?.unlabelled) return null;
  const { total, unlabelled } = comparison.disagreements;
  const labels = unlabelled > 2 * DISAGREEMENTS_ASKED ? DISAGREEMENTS_ASKED : unlabelled;
  // A draw also picks labelled disagreements, which need no work, so it has to be larger.
  return { labels, size: Math.round((labels * total) / unlabelled) };
}

/** Labelled disagreements show which version is better. A sample of all four groups then shows by how much. */
function labellingBoth(comparison: Comparison): Step | null {
  const { a, b, disagreements, basis, recall_difference } = comparison;
  if (!disagreements?.total || a.sampling.unlabelled === 0) return null;
  const drawing = (strategy: string, size: number, button: string, text: string): Step => ({
    action: 'draw',
    draw: { strategy, detector: a.detector, against: b.detector, size, frame: 'all' },
    button,
    text,
  });
  const own = a.sampling.draws.filter(({ detectors }) =>
    [a, b].every(({ detector }) => detectors.includes(detector)),
  );
  const unfinished = own.findLast((draw) => !draw.closed && drawTotal(draw, 'open') > 0);
  if (unfinished) {
    const { queue } = unfinished;
    return { action: 'finish', queue, text: describeUnlabelled(queue, drawTotal(unfinished, 'open')) };
  }
  const open = disagreementsToLabel(comparison);
  if (open) {
    const which =
      open.labels === disagreements.unlabelled
        ? `the ${count(open.labels, 'unlabelled interaction')}`
        : `${open.labels} of the ${count(disagreements.total, 'interaction')}`;
    const text = `Label ${which} on which they disagree. Only those can tell them apart.`;
    return drawing('disagreement', open.size, `Label ${count(open.labels, 'disagreement')}`, text);
  }
  if (basis !== 'population') return null;
  if (!disagreements.unlabelled && !own.length) {
    const text =
      'Draw the disagreements, so that their labels count for all traffic. They need no more labelling.';
    return drawing('disagreement', disagreements.total, 'Count every disagreement', text);
  }
  if (recall_difference.value !== null || own.some(({ strategy }) => strategy === 'stratified')) return null;
  const text = 'To learn by how much they differ, label a sample that also holds what they agree on.';
  return drawing('stratified', SAMPLE, `Label ${SAMPLE} interactions`, text);
}

/** `promotable` says that the first version is live, and that the second could take its place. */
export function stepAfterComparison(comparison: Comparison, promotable = false): Step {
  const { b, disagreements } = comparison;
  if (b.not_run) return RUN;
  const leaders = Object.values(favoured(comparison));
  if (promotable && leaders.includes('b') && !leaders.includes('a'))
    return { action: 'promote', text: `Make ${b.detector} live, so that it checks new interactions.` };
  const label = labellingBoth(comparison) ?? (hasTooFewLabels(b) ? labelling(b) : null);
  if (label) return label;
  const undecided = disagreements?.total && !leaders.some(Boolean);
  const text = 'Import more interactions. All on which the versions disagree are labelled.';
  return undecided && !disagreements.unlabelled ? { action: 'import', text } : REPORT;
}
