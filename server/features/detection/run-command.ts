import type { Version } from '../../core/detector.js';
import { versionName } from '../../core/names.js';
import { note, progress } from '../../platform/cli/output.js';
import type { Scope } from '../../platform/database/scope.js';
import type { startRun } from './background-runs.js';
import { runDetector, type RunOptions } from './run.js';
import { canRun, findVersion } from './versions.js';

export function showingProgress(): RunOptions {
  const report = progress();
  return { onProgress: (done, total) => report(`Checked ${done} of ${total} interactions`) };
}

/** Finds a version and computes the results that it lacks. */
export async function findAndRunVersion(
  scope: Scope,
  reference: string,
  run: typeof startRun | typeof runDetector = runDetector,
): Promise<Version> {
  const version = await findVersion(scope, reference);
  if (version.kind && !canRun(version)) {
    note(
      `${versionName(version)} was made on older built-in logic and cannot run on new interactions. Add its rule file again to rerun it as a new version.`,
    );
  }
  await run(scope, version, showingProgress());
  return version;
}
