// What a question's draws framed, counted by stratum and by the versions' results.
import { isRemote, type Version } from '../../core/detector.js';
import { ignoreOutage } from '../../platform/database/outages.js';
import type { Scope } from '../../platform/database/scope.js';
import { GRID } from '../../stats/thresholds.js';
import {
  canRun,
  countResults,
  IN_A_REQUEST,
  listVersions,
  runDetector,
  watchedVersion,
  type RunOptions,
} from '../detection/index.js';
import { selectTotals } from '../revisions/index.js';
import { fillResults } from './fill-results.js';
import {
  countFrames,
  selectFrameSummary,
  selectScoredWithin,
  upsertFrameSummary,
  type FrameSummary,
  type Framing,
} from './queries/frame-summaries.js';
import { selectDraws, selectUnjudgedFrame } from './queries/frames.js';
import type { Sample } from './sample.js';

export type Versions = [Version, ...Version[]];

export interface Frames extends FrameSummary {
  framing: Framing;
}

/**
 * Counts the frames, after computing missing results. If the budget of `run` ends first, returns how many are left.
 */
export async function readFrames(
  scope: Scope,
  questionId: number,
  versions: Version[],
  drawIds: number[],
  run?: RunOptions,
): Promise<Frames | { unjudged: number }> {
  const { db, project } = scope;
  const framing = { questionId, drawIds, versionIds: versions.map(({ id }) => id) };
  if (!drawIds.length) return { framing, cells: [], unerased: 0 };

  let unjudged = 0;
  for (const version of versions.filter(isRemote)) unjudged += await runDetector(scope, version, run);
  if (unjudged) return { unjudged };

  // Frames and results never change, but an outside or remote detector's results can be added to.
  const marks = [...drawIds, '|', (await selectTotals(db, project.id)).reframings];
  const rules = versions.filter((version) => version.kind && !isRemote(version));
  for (const one of versions) if (!rules.includes(one)) marks.push(await countResults(db, one.id));
  const stamp = marks.join(' ');
  const kept = await selectFrameSummary(db, framing, stamp);
  if (kept) return { framing, ...kept };

  for (const version of rules) {
    const revisions = await selectUnjudgedFrame(db, drawIds, version.id);
    unjudged += await fillResults(scope, version, revisions, run);
  }
  if (unjudged) return { unjudged };
  const summary = await countFrames(db, framing);
  await upsertFrameSummary(db, framing, stamp, summary).catch(ignoreOutage);
  return { framing, ...summary };
}

type Cells = Sample['frame'];

/** The cells without the members of `parts`. Cells that are alike become one. */
export function splitOff(cells: Cells, parts: Cells): Cells {
  const rest = new Map<string, Cells[number]>();
  const add = ({ strata, results }: Cells[number], count: number) => {
    const key = JSON.stringify([strata, results]);
    rest.set(key, { strata, results, count: (rest.get(key)?.count ?? 0) + count });
  };
  for (const cell of cells) add(cell, cell.count);
  for (const part of parts) add(part, -part.count);
  return [...rest.values()].filter(({ count }) => count > 0);
}

/** Cells hold scores in hundredths, so a threshold between two of them has to split the cells that it falls in. */
export async function splitAt({ db }: Scope, frames: Frames, threshold?: number): Promise<Frames> {
  if (threshold === undefined || GRID.includes(threshold)) return frames;
  const framing = { ...frames.framing, threshold };
  const near = await selectScoredWithin(db, framing.versionIds[0] ?? 0, threshold, threshold + 0.01);
  const [whole, split] = [await countFrames(db, frames.framing, near), await countFrames(db, framing, near)];
  return { ...frames, framing, cells: splitOff([...frames.cells, ...split.cells], whole.cells) };
}

/** Counts the frames for the project's first page in the background, so that no visitor has to wait for it. */
export async function summariseFrames(scope: Scope): Promise<void> {
  const version = watchedVersion(await listVersions(scope));
  const drawIds = (await selectDraws(scope.db, version.questionId)).map(({ id }) => id);
  if (version.live && canRun(version))
    await readFrames(scope, version.questionId, [version], drawIds, IN_A_REQUEST);
}
