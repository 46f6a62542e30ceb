import { isRemote, type DiffLine, type Version } from '../../core/detector.js';
import { versionName } from '../../core/names.js';
import { parseRule } from '../../detectors/engine/rule.js';
import { lockProject } from '../../platform/database/projects.js';
import { atomically, type Scope } from '../../platform/database/scope.js';
import { addDetector, diffRules, listVersions, ruleProblems } from '../detection/index.js';

/** An effect of saving that the editor may not expect. */
export interface SaveWarning {
  /** The detector that would be new, or the version that would be replaced as the newest. */
  subject: string;
  /** The version that the edit started from. */
  origin?: Version;
  /** From the version that would be replaced to the edit. Absent for a new detector. */
  diff?: DiffLine[];
  /** The new detector calls a service, so it would not be live. */
  remote?: boolean;
}

interface Edit {
  source: string;
  from?: string;
  /** The subject of the warning that the editor has accepted. */
  accepted?: string;
}

/** Warns if the edit has another name than its origin, or would follow a version that it did not start from. */
export async function warningFor(scope: Scope, { source, from }: Edit): Promise<SaveWarning | undefined> {
  if (ruleProblems(source).length) return undefined;
  const [rule, versions] = [parseRule(source), await listVersions(scope)];
  const origin = versions.find((version) => versionName(version) === from);
  const newest = versions.find(({ name }) => name === rule.name);
  if (!newest) return origin && { subject: rule.name, origin, remote: isRemote(rule.kind) };
  if (!newest.source || newest.source === origin?.source || newest.hash === rule.hash) return undefined;
  return { subject: versionName(newest), origin, diff: diffRules(newest.source, rule.source) };
}

/** Returns undefined, and saves nothing, if there is a warning that the editor has not accepted. */
export function saveEdit(scope: Scope, edit: Edit) {
  return atomically(scope, async (inner) => {
    await lockProject(inner.db, inner.project.id, 'detectors');
    const warning = await warningFor(inner, edit);
    return warning && warning.subject !== edit.accepted ? undefined : addDetector(inner, edit.source);
  });
}
