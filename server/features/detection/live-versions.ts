import type { Severity, Version } from '../../core/detector.js';
import { DEFAULT_QUESTION } from '../../core/names.js';
import type { Scope } from '../../platform/database/scope.js';
import { listVersions, loadVersion, pickVersion } from './versions.js';

/** Here a bare name means the live version, if there is one. */
export function watchedVersion(versions: Version[], reference = DEFAULT_QUESTION): Version {
  return versions.find(({ name, live }) => live && name === reference) ?? pickVersion(versions, reference);
}

export type LiveVersion = Version & { severity: Severity };

/** The main detector first. */
export async function liveVersions(scope: Scope): Promise<LiveVersion[]> {
  return (await listVersions(scope))
    .flatMap((version) => {
      const severity = version.live && loadVersion(version)?.rule.severity;
      return severity ? [{ ...version, severity }] : [];
    })
    .sort((a, b) => Number(b.name === DEFAULT_QUESTION) - Number(a.name === DEFAULT_QUESTION));
}
