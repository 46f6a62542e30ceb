// A run that someone asked for, by command or through the API. For a remote version it makes the calls.
import { z } from 'zod';
import { isRemote, type Version } from '../../core/detector.js';
import { numberFromText } from '../../core/fields.js';
import { versionName } from '../../core/names.js';
import { explanationOf } from '../../core/result.js';
import { count } from '../../core/text.js';
import { audit } from '../../platform/audit.js';
import type { Scope } from '../../platform/database/scope.js';
import {
  loadJudge,
  runDetector,
  runRemote,
  selectOpen,
  selectUnjudged,
  startRun,
  verdictCounts,
  type RunOptions,
  type Usage,
} from '../detection/index.js';
import { selectLabelledSet } from '../labels/index.js';
import { idsOf } from './cases.js';

export const maxCallsSchema = numberFromText(z.int().min(0));

interface RunRequest extends Pick<RunOptions, 'onProgress'> {
  labelled?: boolean;
  maxCalls?: number;
  signal?: AbortSignal;
  /** Told the cause of each new `error` result of a remote version. */
  onError?: (cause: string) => void;
}

/** The labelled revisions, or all current ones and those, that the version has no result for. In random order. */
export async function openRevisions(scope: Scope, version: Version, onlyLabelled = false): Promise<number[]> {
  const { db, project } = scope;
  const labelled = idsOf(await selectLabelledSet(db, version.questionId));
  const current = onlyLabelled ? [] : await selectUnjudged(db, project.id, version.id);
  return selectOpen(db, version.id, [...labelled, ...current]);
}

/** `left` counts what the run was to judge and did not. */
export async function runVersion(scope: Scope, version: Version, request: RunRequest) {
  const { labelled, onProgress } = request;
  let spent: { usage?: Usage; problem?: string } = {};
  if (isRemote(version)) spent = await callFor(scope, version, request);
  else if (labelled)
    await runDetector(scope, version, { onProgress, revisions: await openRevisions(scope, version, true) });
  else await startRun(scope, version, { onProgress });
  const counts = await verdictCounts(scope, version);
  const { db, project } = scope;
  const open =
    labelled || isRemote(version)
      ? openRevisions(scope, version, labelled)
      : selectUnjudged(db, project.id, version.id);
  return { ...counts, left: (await open).length, ...spent };
}

async function callFor(
  scope: Scope,
  version: Version,
  { labelled, maxCalls = Infinity, signal, onProgress, onError }: RunRequest,
) {
  await runDetector(scope, version);
  const [judge, ids] = [await loadJudge(scope, version), await openRevisions(scope, version, labelled)];
  let [allowed, done] = [maxCalls, 0];
  const { usage, problem } = await runRemote(scope, judge, ids, {
    signal,
    mayCall: () => allowed-- > 0,
    onTried(_, result) {
      if (result?.verdict === 'error') onError?.(explanationOf(result));
      onProgress?.(++done, ids.length);
    },
  });
  if (usage.calls) await audit(scope, 'ran', `${versionName(version)} with ${count(usage.calls, 'call')}`);
  return { usage, problem };
}
