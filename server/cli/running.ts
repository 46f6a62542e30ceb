import type { Version } from '../model/detector.js';
import { versionName } from '../model/names.js';
import { canRun, findVersion } from '../workflows/detectors.js';
import { runDetector, type RunOptions } from '../workflows/run.js';
import type { Scope } from '../workflows/scope.js';
import { note, progress } from './output.js';

export function showingProgress(): RunOptions {
  const report = progress();
  return { onProgress: (done, total) => report(`Checked ${done} of ${total} interactions`) };
}

/** Finds a version and computes the results that it lacks. */
export async function readyVersion(scope: Scope, reference: string, run = runDetector): Promise<Version> {
  const version = await findVersion(scope, reference);
  if (version.kind && !canRun(version)) {
    note(
      `${versionName(version)} was made on older built-in logic and computes no more. Add its rule file again to rerun it as a new version.`,
    );
  }
  await run(scope, version, showingProgress());
  return version;
}
