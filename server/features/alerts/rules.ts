import type { Version } from '../../core/detector.js';
import { InputError } from '../../core/errors.js';
import { DEFAULT_QUESTION } from '../../core/names.js';
import { audit } from '../../platform/audit.js';
import { lockProject } from '../../platform/database/projects.js';
import { atomically, type Scope } from '../../platform/database/scope.js';
import { findVersion, listVersions } from '../detection/index.js';
import { DEFAULT_RULE, describeLimit, type AlertRule } from './alert.js';
import { insertChange, selectFiring } from './queries/changes.js';
import { deleteMembers } from './queries/members.js';
import {
  selectLatestWindows,
  selectReadyThrough,
  selectRules,
  upsertRule,
  type StoredRule,
} from './queries/windows.js';

export interface DetectorAlertRule {
  /** The detector's live version. */
  version: Version;
  rule: StoredRule;
}

/** The alert rule of every detector that has a live version. By default, only the main detector's is enabled. */
export async function listRules(scope: Scope): Promise<DetectorAlertRule[]> {
  const stored = await selectRules(scope.db, scope.project.id);
  return (await listVersions(scope))
    .filter(({ live }) => live)
    .map((version) => ({
      version,
      rule: stored.get(version.name) ?? {
        ...DEFAULT_RULE,
        enabled: version.name === DEFAULT_QUESTION,
        through: 0,
        reached: null,
      },
    }));
}

export async function findRule(scope: Scope, reference: string): Promise<DetectorAlertRule> {
  const { name } = await findVersion(scope, reference);
  const found = (await listRules(scope)).find(({ version }) => version.name === name);
  if (!found) throw new InputError(`${name} has no live version, so it can have no alerts.`);
  return found;
}

/**
 * New limits apply from the next window. Alerts that are switched on cover only interactions that arrive afterwards.
 */
export function changeRule(
  scope: Scope,
  reference: string,
  change: Partial<AlertRule>,
): Promise<DetectorAlertRule> {
  return atomically(scope, async (inner) => {
    const { db, project } = inner;
    await lockProject(db, project.id, 'alerts');
    const { version, rule: before } = await findRule(inner, reference);
    const given = Object.entries(change).filter(([, value]) => value !== undefined);
    const rule: StoredRule = { ...before, ...Object.fromEntries(given) };
    if (JSON.stringify(rule) === JSON.stringify(before)) return { version, rule };

    if (rule.enabled && !before.enabled) {
      rule.through = await selectReadyThrough(db, project.id, rule.through);
      await deleteMembers(db, { projectId: project.id, version });
    }
    const [latest] = await selectLatestWindows(db, project.id, version.name, 1);
    if (!rule.enabled && latest) {
      for (const alert of (await selectFiring(db, project.id, version.name)).keys()) {
        await insertChange(db, latest.id, { alert, state: 'off' });
      }
    }
    await upsertRule(db, project.id, version.name, rule);
    await audit(inner, 'set the alerts of', `${version.name}: ${describeRule(rule)}`);
    return { version, rule };
  });
}

export function describeRule({ enabled, rate_limit, coverage_floor, window_size }: AlertRule): string {
  return enabled
    ? `limit ${describeLimit(rate_limit)}, floor ${describeLimit(coverage_floor)}, windows of ${window_size}`
    : 'off';
}
