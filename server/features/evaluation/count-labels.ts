// Decides which labels count in the estimate for all traffic.
import type { Version } from '../../core/detector.js';
import { versionName } from '../../core/names.js';
import type { Scope } from '../../platform/database/scope.js';
import { splitOff, type Frames } from './frames.js';
import { selectCells } from './queries/frame-summaries.js';
import { selectDrawnItems, type DrawnItem, type StoredDraw } from './queries/frames.js';
import type { DrawDesign, Sample, Scored } from './sample.js';

/** A part of the traffic is labelled in full when it lacks at most this share of its labels. */
const FEW = 0.02;

export interface Labelled {
  /** By the interaction's key. */
  rows: Map<number, Scored>;
  erased: Set<number>;
  excluded: Set<number>;
  outlived: Set<number>;
  unlabelled: number;
}

/** Marks the rows that each draw counts or frames, and returns the design and the interactions without a row. */
export async function countLabels(
  scope: Scope,
  frames: Frames,
  draws: StoredDraw[],
  { rows, erased, excluded, outlived, unlabelled }: Labelled,
  unframed: number,
  all: Version[],
): Promise<Pick<Sample, 'draws' | 'frame' | 'unframed'>> {
  const items = await selectDrawnItems(scope.db, frames.framing.questionId);
  const cells = await selectCells(scope.db, frames.framing, [...rows.keys()]);
  const usable = [...rows].flatMap(([key, row]) => {
    const { results } = row.blind ?? row;
    const outdated = row.stale && row.revision < (cells.get(key)?.revision ?? Infinity);
    const unjudged = erased.has(key) && !results.every(Boolean);
    return row.blind === null || outdated || unjudged || excluded.has(key) ? [] : key;
  });
  const lacking = unlabelled + [...rows.values()].filter(({ blind }) => blind === null).length;

  const countedIn = new Map(usable.flatMap((key) => (cells.has(key) ? [[key, [] as number[]]] : [])));
  const designs = draws.map(
    ({ id, version_id, against_id, sizes, created_at, ...draw }, index): DrawDesign => {
      const strata = Object.entries(sizes).map(([name, size]) => {
        const drawn = items.filter(({ draw_id, stratum }) => draw_id === id && stratum === name);
        const { counted, ...rest } = countPrefix(drawn, rows);
        const known = new Set([
          ...counted,
          ...usable.filter((key) => cells.get(key)?.strata[index] === name),
        ]);
        const left = size - known.size;
        // The intervals allow for one more label of the draw's weight, which covers whatever the rest may be.
        const inFull = left <= FEW * size && Math.min(left, lacking) * counted.length <= size;
        for (const key of inFull ? known : counted)
          countedIn.set(key, [...(countedIn.get(key) ?? []), index]);
        const others = inFull ? known.size - counted.length : 0;
        return {
          name,
          size,
          drawn: drawn.length,
          counted: counted.length,
          ...rest,
          ...(others && { others }),
        };
      });
      const routers = [version_id, against_id].flatMap((router) => all.filter((one) => one.id === router));
      return { ...draw, detectors: routers.map(versionName), created_at: created_at.toISOString(), strata };
    },
  );

  const newer = usable.filter((key) => !cells.has(key) && !erased.has(key) && !outlived.has(key));
  const joining = unframed - newer.length <= FEW * unframed ? newer : [];
  for (const key of joining) countedIn.set(key, []);
  for (const [key, counted_in] of countedIn) {
    (rows.get(key) as Scored).drawn = { strata: cells.get(key)?.strata ?? draws.map(() => null), counted_in };
  }
  const marked = [...countedIn.keys()].flatMap((key) => cells.get(key) ?? []);
  return {
    draws: designs,
    frame: splitOff(frames.cells, marked),
    unframed: Math.max(0, unframed - joining.length),
  };
}

/**
 * Counts a stratum's labels in drawn order, up to the first unlabelled item. Reviewers do not skip at random, so later
 * labels would bias the estimate.
 */
function countPrefix(items: DrawnItem[], rows: Map<number, Scored>) {
  const tally = { counted: [] as number[], held_back: 0, excluded: 0, erased: 0 };
  let broken = false;
  for (const { interaction_id, labelled, excluded, erased } of items) {
    const row = rows.get(interaction_id);
    const usable = labelled && row && row.blind !== null ? (row.blind ?? row) : undefined;
    if (excluded) tally.excluded++;
    // An erased interaction keeps its label and its verdicts, but a later version can give it none.
    else if (erased && !usable?.results.every(Boolean)) tally.erased++;
    else if (!usable) broken = true;
    else if (broken) tally.held_back++;
    else tally.counted.push(interaction_id);
  }
  return tally;
}
