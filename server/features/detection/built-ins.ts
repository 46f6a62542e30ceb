import { stringify } from 'yaml';
import type { Version } from '../../core/detector.js';
import { versionName } from '../../core/names.js';
import { builtInRule } from '../../detectors/engine/built-in-rules.js';
import { parseRule, RULE_KINDS, type Rule } from '../../detectors/engine/rule.js';
import { BUILT_INS } from '../../detectors/index.js';
import { audit } from '../../platform/audit.js';
import { lockProject } from '../../platform/database/projects.js';
import { atomically, type Scope } from '../../platform/database/scope.js';
import { findVersion, listVersions, liveAndNewest, storeRule } from './versions.js';

/**
 * Adds the built-in detectors that the project lacks. If a kind's logic has changed, each detector's live
 * version, and then its newest, gets a new version with the same rule file. The one made from the live
 * version becomes live.
 */
export async function updateBuiltIns(scope: Scope, notify?: (message: string) => void): Promise<void> {
  const due = pending(await listVersions(scope));
  if (!due.missing.length && !due.outdated.length) return;
  await atomically({ ...scope, actor: undefined }, async (inner) => {
    await lockProject(inner.db, inner.project.id, 'detectors');
    const { missing, outdated } = pending(await listVersions(inner));
    for (const { kind } of missing) await storeRule(inner, builtInRule(kind) as Rule, 'added');
    for (const version of outdated) {
      await storeRule(
        inner,
        parseRule(version.source ?? '', versionName(version)),
        version.live ? 'upgraded' : undefined,
      );
      const successor = versionName(await findVersion(inner, version.name));
      await audit(inner, `upgraded ${versionName(version)} to`, successor);
      notify?.(
        `Built-in logic has changed: in ${scope.project.name}, ${successor} replaces ${versionName(version)}.`,
      );
    }
  });
}

function pending(versions: Version[]) {
  return {
    missing: BUILT_INS.filter(({ kind }) => !versions.some(({ name }) => name === kind)),
    outdated: liveAndNewest(versions).filter((version) =>
      RULE_KINDS.some(
        ({ kind, revision }) => kind === version.kind && revision > (version.logicRevision ?? 0),
      ),
    ),
  };
}

/** Every kind that a rule file can name, with its default settings as YAML. */
export function describeKinds() {
  return RULE_KINDS.map(({ kind, description, severity, options }) => ({
    kind,
    description,
    defaults: stringify({ severity, options: options.safeParse({}).data }),
  }));
}
