// What a question's draws framed, counted by stratum and by the versions' results.
import type { Version } from '../../core/detector.js';
import { DEFAULT_QUESTION } from '../../core/names.js';
import type { Scope } from '../../platform/database/scope.js';
import { canRun, countResults, findVersion, IN_A_REQUEST, type RunOptions } from '../detection/index.js';
import { selectTotals } from '../revisions/index.js';
import { fillResults } from './fill-results.js';
import {
  countFrames,
  selectFrameSummary,
  selectCells,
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
  versions: Versions,
  drawIds: number[],
  run?: RunOptions,
): Promise<Frames | { unjudged: number }> {
  const { db, project } = scope;
  const framing = { questionId: versions[0].questionId, drawIds, versionIds: versions.map(({ id }) => id) };
  if (!drawIds.length) return { framing, cells: [], unerased: 0 };

  // Frames and results never change, but an outside detector's results can be added to.
  const marks = [...drawIds, '|', (await selectTotals(db, project.id)).reframings];
  for (const { id, kind } of versions) if (!kind) marks.push(await countResults(db, id));
  const stamp = marks.join(' ');
  const kept = await selectFrameSummary(db, framing, stamp);
  if (kept) return { framing, ...kept };

  let unjudged = 0;
  for (const version of versions.filter(({ kind }) => kind)) {
    const revisions = await selectUnjudgedFrame(db, drawIds, version.id);
    unjudged += await fillResults(scope, version, revisions, run);
  }
  if (unjudged) return { unjudged };
  const summary = await countFrames(db, framing);
  await upsertFrameSummary(db, framing, stamp, summary);
  return { framing, ...summary };
}

/** The strata of the `counted` interactions, and the cells of all the others. */
export async function splitOffCounted({ db }: Scope, { framing, cells }: Frames, counted: number[]) {
  const keyOf = ({ strata, results }: Omit<Sample['frame'][number], 'count'>) =>
    JSON.stringify([strata, results]);
  const rest = new Map(cells.map((cell) => [keyOf(cell), { ...cell }]));
  const countedCells = await selectCells(db, framing, counted);
  for (const own of countedCells.values()) {
    const cell = rest.get(keyOf(own));
    if (cell) cell.count--;
  }
  return { countedCells, cells: [...rest.values()].filter(({ count }) => count > 0) };
}

/** Counts the frames for the project's first page in the background, so that no visitor has to wait for it. */
export async function summariseFrames(scope: Scope): Promise<void> {
  const version = await findVersion(scope, DEFAULT_QUESTION);
  const drawIds = (await selectDraws(scope.db, version.questionId)).map(({ id }) => id);
  if (version.live && canRun(version)) await readFrames(scope, [version], drawIds, IN_A_REQUEST);
}
