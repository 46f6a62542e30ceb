// What to label next, and how much that is expected to narrow the intervals.
import { groupBy } from '../../../core/lists.js';
import { allocate, inclusion, STRATA, stratifier, stratumShares } from '../../../stats/design.js';
import { precisionOf, recallOf } from '../../../stats/metrics.js';
import { total, unreachable, type Row } from '../../../stats/sample.js';
import { COVERING } from '../draw.js';
import type { Block, Next } from '../evaluation.js';
import { drawTotal, labelsCounted, type Sample } from '../sample.js';
import { decide, decideClaim, sizeOf, toRows, weighted, type Reading, type Unit } from './units.js';

const FIRST_SIZE = 200;
const SIZES = [50, 100, 200, 400, 800, 1600, 3200];
/** An interval this narrow needs no more labels. */
const NARROW = 0.1;
/** A queue is worth making if it takes a third off an interval's width. */
const GOAL = 2 / 3;
/** Interactions outside the estimate are sampled first once they reach this share of those inside it. */
const GROWTH = 0.2;

/** It never asks for more labels than there are unlabelled interactions. */
export function nextStep(...given: Parameters<typeof usefulStep>): Next | null {
  const [{ unlabelled = Infinity }, units, , , leftOut] = given;
  const step = unlabelled ? usefulStep(...given) : null;
  return step && step.size > unlabelled
    ? { action: 'rest', size: unlabelled, of: sizeOf(units) + leftOut }
    : step;
}

function usefulStep(
  sample: Sample,
  units: Unit[],
  population: Block | null,
  reading: Reading,
  leftOut: number,
): Next | null {
  const complete = population !== null && !unreachable(units.map(weighted));
  // Finishing a queue of flags alone would still leave recall unknown.
  const open = sample.draws.findLast(
    (draw) => !draw.closed && drawTotal(draw, 'open') > 0 && (complete || COVERING.includes(draw.strategy)),
  );
  if (open) return { action: 'finish', queue: open.queue, size: drawTotal(open, 'open') };

  const stratified = { action: 'draw', strategy: 'stratified', narrows: null } as const;
  const covered = sizeOf(units);
  if (!complete) {
    const size = Math.min(FIRST_SIZE, covered + leftOut);
    return size ? { ...stratified, frame: 'all', size } : null;
  }
  if (leftOut >= GROWTH * covered) {
    // Sample at the same rate as the traffic so far, within fixed limits.
    const size = Math.min(
      leftOut,
      2 * FIRST_SIZE,
      Math.max(50, Math.round((population.n * leftOut) / covered / 10) * 10),
    );
    // Interactions that an abandoned draw framed have no labels, but the frame `new` would leave them out.
    const abandoned = sample.draws.some(
      ({ strategy, strata }) => COVERING.includes(strategy) && !strata.every(labelsCounted),
    );
    return { ...stratified, frame: abandoned ? 'all' : 'new', size };
  }
  return narrowing(units, population, reading);
}

/** The smallest queue that clearly narrows the wider of the two intervals, or else the other. */
function narrowing(units: Unit[], population: Block, reading: Reading): Next | null {
  const width = (figure: { low: number; high: number } | { value: null } | null) =>
    figure && 'low' in figure ? figure.high - figure.low : 1;
  const figures = (['recall', 'precision'] as const)
    .filter((name) => width(population[name]) > NARROW)
    .sort((a, b) => width(population[b]) - width(population[a]));
  for (const name of figures) {
    const strategy = name === 'precision' ? 'flagged' : 'stratified';
    const { most, after } = forecast(units, reading, strategy);
    const from = width(population[name]);
    for (const size of new Set(SIZES.map((one) => Math.min(one, most)))) {
      const to = width((name === 'precision' ? precisionOf : recallOf)(after(size)));
      if (to <= from * GOAL)
        return { action: 'draw', strategy, frame: 'all', size, narrows: { figure: name, from, to } };
    }
  }
  const unlabelled = sizeOf(units.filter(({ label }) => !label));
  // With no failure seen there is nothing to forecast from, and only more labels can find one.
  return population.recall.value === null && unlabelled
    ? {
        action: 'draw',
        strategy: 'stratified',
        frame: 'all',
        size: Math.min(sizeOf(units), Math.max(FIRST_SIZE, population.n)),
        narrows: null,
      }
    : null;
}

/** The rows to expect after one more draw, if each stratum goes on being labelled as it has been. */
function forecast(units: Unit[], reading: Reading, strategy: 'stratified' | 'flagged') {
  // A draw uses the version's own verdicts, whatever threshold is being tried.
  const own = { index: reading.index };
  const stratumOf = stratifier(toRows(units, own, decideClaim));
  const byStratum = groupBy(units, (unit) => stratumOf(decideClaim(unit, own)));
  const strata = STRATA.map((name) => byStratum.get(name) ?? []);
  const sizes = strata.map((members, index) => (strategy === 'flagged' && index ? 0 : sizeOf(members)));

  const parts = strata.flatMap((members, stratum) =>
    (['flag', 'pass', 'abstain'] as const).flatMap((decision) => {
      const rows = members.filter((unit) => decide(unit, reading).decision === decision).map(weighted);
      const labelled = total(rows, ({ label }) => label !== null);
      const counts = new Map<number, number>();
      for (const { weight, count = 1 } of rows)
        counts.set(weight ?? 1, (counts.get(weight ?? 1) ?? 0) + count);
      const mix = (['unsupported', 'supported', 'insufficient'] as const).map((label) => ({
        label,
        share: labelled
          ? total(rows, (row) => row.label === label) / labelled
          : Number(label === 'supported'),
      }));
      return [...counts].map(([weight, count]) => ({ stratum, decision, mix, weight, count }));
    }),
  );
  const after = (size: number): Row[] => {
    const labels = allocate(sizes, stratumShares(sizes), size);
    return parts.flatMap(({ stratum, decision, mix, weight, count }) => {
      const chance = inclusion([1 / weight, (labels[stratum] ?? 0) / (sizes[stratum] || 1)]);
      const row = { decision, score: 0, weight: 1 / chance };
      return [
        { ...row, label: null, count: count * (1 - chance) },
        ...mix
          .filter(({ share }) => share)
          .map(({ label, share }) => ({ ...row, label, count: count * chance * share })),
      ];
    });
  };
  return { most: sizes.reduce((sum, size) => sum + size, 0), after };
}
