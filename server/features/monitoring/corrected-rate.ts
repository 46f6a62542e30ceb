// A period's failure rate, estimated from drawn labels. The detector's misses and false alarms do not affect it.
import type { Version } from '../../core/detector.js';
import type { Scope } from '../../platform/database/scope.js';
import type { Estimate } from '../../stats/interval.js';
import { rates } from '../../stats/metrics.js';
import type { RunOptions, Span } from '../detection/index.js';
import {
  COVERING,
  decideClaim,
  loadSample,
  populationOf,
  selectDraws,
  toRows,
  type DrawDesign,
} from '../evaluation/index.js';
import { isLarge } from '../revisions/index.js';
import { countFramed, selectDuring, selectFrameExtents } from './queries/periods.js';

/** Draws must have framed this share of a period's interactions to give a rate for the period. */
const MIN_FRAMED_SHARE = 0.8;

/** Of the interactions that make a claim, the share that is unsupported. */
interface CorrectedRate extends Estimate {
  labels: number;
  modelLabels: number;
}

export interface Corrected {
  /** Null unless labelled draws cover the period. */
  rate: CorrectedRate | null;
  /** How many of the period's interactions such draws framed. */
  framed: number;
  /** Each such draw, with the time span of its frame. If two cover the same time, only the one with more labels. */
  draws: (CorrectedRate & { queue: string; first: Date; last: Date })[];
  /** A draw from the period that is still open, and has too few labels to give a rate. */
  waiting?: string;
  /** The rate is not computed yet. The page loads it in a second request. */
  deferred?: boolean;
}

export const DEFERRED: Corrected = { rate: null, framed: 0, draws: [], deferred: true };

/** Finding the draws' time spans reads every frame, so in a large project the page shows everything else first. */
export async function shouldDefer(scope: Scope, version: Version): Promise<boolean> {
  return (await isLarge(scope)) && (await selectDraws(scope.db, version.questionId)).length > 0;
}

export async function correctedRate(
  scope: Scope,
  version: Version,
  span: Span,
  interactions: number,
  run?: RunOptions,
): Promise<Corrected> {
  const { db, project } = scope;
  const covering = (await selectDraws(db, version.questionId)).filter(({ strategy }) =>
    COVERING.includes(strategy),
  );
  const extents = await selectFrameExtents(
    db,
    project.id,
    covering.map(({ id }) => id),
    span,
  );
  if (!extents.length) return { rate: null, framed: 0, draws: [] };

  const sample = await loadSample(scope, [version], run);
  const drawn = sample.rows.flatMap((row) => (row.drawn ? row.interaction : []));
  const inSpan = await selectDuring(db, project.id, drawn, span);

  // A label keeps its weight in any part of its frame, so those from other times are simply left out.
  function estimate(uses: (draw: DrawDesign) => boolean): CorrectedRate | null {
    const units = populationOf(sample, uses).units.filter(({ row }) => !row || inSpan.has(row.interaction));
    const { failureRate } = rates(toRows(units, { index: 0 }, decideClaim));
    const labelled = units.filter(({ label }) => label);
    const modelLabels = labelled.filter(({ row }) => row?.source === 'model').length;
    return failureRate && { ...failureRate, labels: labelled.length, modelLabels };
  }

  const ready = extents.flatMap((extent) => {
    const queue = covering.find(({ id }) => id === extent.id)?.queue ?? '';
    const rate = estimate((draw) => draw.queue === queue);
    return rate ? [{ ...rate, ...extent, queue }] : [];
  });
  const draws: Corrected['draws'] = [];
  for (const draw of ready.toSorted((a, b) => b.labels - a.labels)) {
    const middle = (+draw.first + +draw.last) / 2;
    if (!draws.some(({ first, last }) => +first <= middle && middle <= +last)) draws.push(draw);
  }
  const framed =
    ready.length > 1
      ? await countFramed(
          db,
          project.id,
          ready.map(({ id }) => id),
          span,
        )
      : (ready[0]?.framed ?? 0);
  const counts = ({ strategy, queue }: DrawDesign) =>
    !COVERING.includes(strategy) || ready.some((draw) => draw.queue === queue);
  const unlabelled = extents.filter(({ id }) => !ready.some((draw) => draw.id === id));
  const waiting = covering.findLast(
    ({ id, closed }) => !closed && unlabelled.some((draw) => draw.id === id),
  )?.queue;
  return {
    waiting,
    rate: framed && framed >= MIN_FRAMED_SHARE * interactions ? estimate(counts) : null,
    framed,
    draws,
  };
}
