import type { Severity, Version } from '../../core/detector.js';
import { DEFAULT_QUESTION } from '../../core/names.js';
import type { Scope } from '../../platform/database/scope.js';
import { listVersions, pickVersion, ruleOf } from './versions.js';

/** Here a bare name means the live version, if there is one. */
export function watchedVersion(versions: Version[], reference = DEFAULT_QUESTION): Version {
  return versions.find(({ name, live }) => live && name === reference) ?? pickVersion(versions, reference);
}

/** The version that was asked for. By default the live one of the question's own detector, else of any that answers it. */
export function shownVersion(versions: Version[], reference?: string, question = DEFAULT_QUESTION): Version {
  if (reference) return pickVersion(versions, reference);
  const answering = versions.filter((version) => version.question === question);
  const own =
    answering.find(({ name }) => name === question) ?? answering.find(({ live }) => live) ?? answering[0];
  return watchedVersion(versions, own?.name);
}

export type LiveVersion = Version & { severity: Severity };

/** The main detector first. */
export async function liveVersions(scope: Scope): Promise<LiveVersion[]> {
  return (await listVersions(scope))
    .flatMap((version) => {
      const severity = version.live && ruleOf(version)?.severity;
      return severity ? [{ ...version, severity }] : [];
    })
    .sort((a, b) => Number(b.name === DEFAULT_QUESTION) - Number(a.name === DEFAULT_QUESTION));
}
