import { isRemote, type Version } from '../../core/detector.js';
import { InputError } from '../../core/errors.js';
import { versionName } from '../../core/names.js';
import { count } from '../../core/text.js';
import { describeLive, type RemoteOptions } from '../../detectors/remote/kinds.js';
import type { Scope } from '../../platform/database/scope.js';
import {
  canRun,
  listLiveChanges,
  listVersions,
  ruleOf,
  makeLive,
  type LiveChange,
  type RunOptions,
} from '../detection/index.js';
import {
  cellText,
  compare,
  evaluate,
  figureCell,
  headlineOf,
  isExact,
  type Comparison,
  type Evaluation,
} from '../evaluation/index.js';

/** The figures to check before a version goes live. */
export interface PromotionPreview {
  version: Version;
  live?: Version;
  evaluation: Evaluation;
  /** With the live version as A. Absent if this version is the live one. */
  comparison?: Comparison;
  /** Making it live would be a roll back. */
  back: boolean;
  /** For a remote version: what it calls for while it is live, as the rest of a sentence. */
  calls?: string;
}

export async function previewPromotion(
  scope: Scope,
  version: Version,
  run?: RunOptions,
): Promise<PromotionPreview> {
  const live = (await listVersions(scope)).find((other) => other.name === version.name && other.live);
  const rule = isRemote(version) ? ruleOf(version) : undefined;
  const calls = rule && describeLive(rule.options as RemoteOptions);
  if (!live || live.id === version.id) {
    return {
      version,
      live,
      evaluation: (await evaluate(scope, version, {}, run)).evaluation,
      back: false,
      calls,
    };
  }
  const { comparison } = await compare(scope, live, version, {}, run);
  const back = version.number === numberBefore(await listLiveChanges(scope, version.name));
  return { version, live, evaluation: comparison.b, comparison, back, calls };
}

/** Makes the version live, and records its figures in the history. */
export async function promote(scope: Scope, version: Version, run?: RunOptions): Promise<PromotionPreview> {
  const preview = await previewPromotion(scope, version, run);
  const cause = preview.back ? 'rolled back' : 'promoted';
  await makeLive(scope, version, cause, describeMeasured(preview.evaluation));
  return preview;
}

export function describeMeasured(evaluation: Evaluation): string {
  if (!evaluation.labelled.n)
    return `Not measured: ${evaluation.not_run?.labelled ? 'it was not run on the labels' : 'there were no labels'}.`;
  const [block, left] = [headlineOf(evaluation), evaluation.not_run?.labelled];
  const [precision, recall] = [block.precision, block.recall].map((figure) => cellText(figureCell(figure)));
  const basis =
    block === evaluation.labelled || isExact(evaluation) ? 'on' : 'estimated for all traffic from';
  return `Precision ${precision} and recall ${recall}, ${basis} ${count(block.n, 'label')}${left ? `; not run on ${left} more` : ''}.`;
}

/** The version that a roll back would make live, whether or not it can still run. */
export async function versionBefore(scope: Scope, detector: string): Promise<Version | undefined> {
  const number = numberBefore(await listLiveChanges(scope, detector));
  return (await listVersions(scope)).find((other) => other.name === detector && other.number === number);
}

export async function rollBack(scope: Scope, detector: string, run?: RunOptions): Promise<PromotionPreview> {
  const version = await versionBefore(scope, detector);
  if (!version) throw new InputError(`${detector} has no earlier live version to go back to.`);
  if (!canRun(version)) {
    throw new InputError(
      `${versionName(version)} was made on older built-in logic and cannot run on new interactions. Add its rule file again, and promote that version.`,
    );
  }
  return promote(scope, version, run);
}

/** A roll back undoes a promotion or a switching off, so a second one goes further back, and not forward again. */
function numberBefore(changes: LiveChange[]): number | undefined {
  const line: number[] = [];
  for (const { cause, number } of changes) {
    if (cause === 'rolled back' || cause === 'upgraded') line.pop();
    if (line.at(-1) !== number) line.push(number);
  }
  return line.at(changes.at(-1)?.cause === 'switched off' ? -1 : -2);
}
