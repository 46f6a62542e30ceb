import type { Version } from '../../core/detector.js';
import { versionName } from '../../core/names.js';
import { note, progress } from '../../platform/cli/output.js';
import type { Scope } from '../../platform/database/scope.js';
import { runDetector, type RunOptions } from './run.js';
import { canRun, findVersion } from './versions.js';

export function showingProgress(): RunOptions {
  const report = progress();
  return { onProgress: (done, total) => report(`Checked ${done} of ${total} interactions`) };
}

export function noteOlderLogic(version: Version): void {
  if (!version.kind || canRun(version)) return;
  note(
    `${versionName(version)} was made on older built-in logic and cannot run on new interactions. Add its rule file again to rerun it as a new version.`,
  );
}

/** Finds a version and gives it the results that cost nothing. */
export async function findAndRunVersion(scope: Scope, reference: string): Promise<Version> {
  const version = await findVersion(scope, reference);
  noteOlderLogic(version);
  await runDetector(scope, version, showingProgress());
  return version;
}
