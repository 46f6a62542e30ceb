import type { Version } from '../../core/detector.js';
import { InputError } from '../../core/errors.js';
import { DEFAULT_QUESTION } from '../../core/names.js';
import { audit } from '../../platform/audit.js';
import { lockProject } from '../../platform/database/projects.js';
import { atomically, type Scope } from '../../platform/database/scope.js';
import { findVersion, listLiveChanges, listVersions, liveAndNewest } from '../detection/index.js';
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
  /** The detector's live version, or its newest if it is off. */
  version: Version;
  rule: StoredRule;
}

/** The alert rule of every detector but the outside ones. By default, only the main detector's is enabled. */
export async function listRules(scope: Scope): Promise<DetectorAlertRule[]> {
  const stored = await selectRules(scope.db, scope.project.id);
  return liveAndNewest(await listVersions(scope))
    .filter(({ live, off }) => live || off)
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

    if (!rule.enabled) await endAlerts(inner, version);
    if (rule.enabled && !before.enabled) await skipArrivals(inner, { version, rule });
    else await upsertRule(db, project.id, version.name, rule);
    await audit(inner, 'set the alerts of', `${version.name}: ${describeRule(rule)}`);
    return { version, rule };
  });
}

/** Ends the alerts that were firing when their detector was switched off, and passes over what arrives while it is off. */
export async function followSwitchOff(scope: Scope, name: string): Promise<void> {
  const change = (await listLiveChanges(scope, name)).findLast(({ cause }) => cause === 'switched off');
  if (!change) return;
  await atomically(scope, async (inner) => {
    await lockProject(inner.db, inner.project.id, 'alerts');
    const { version, rule } = await findRule(inner, name);
    await endAlerts(inner, version, version.off ? undefined : change.at);
    if (version.off) await skipArrivals(inner, { version, rule });
  });
}

/** With `startedBy`, only those that have been firing since that time or earlier. */
async function endAlerts({ db, project }: Scope, { name }: Version, startedBy?: Date): Promise<void> {
  const [latest] = await selectLatestWindows(db, project.id, name, 1);
  for (const [alert, since] of await selectFiring(db, project.id, name)) {
    if (latest && since <= (startedBy ?? since)) await insertChange(db, latest.id, { alert, state: 'off' });
  }
}

/** Stores the rule so that no window counts what has arrived so far. */
async function skipArrivals({ db, project }: Scope, { version, rule }: DetectorAlertRule): Promise<void> {
  const through = await selectReadyThrough(db, project.id, rule.through);
  await deleteMembers(db, { projectId: project.id, version });
  await upsertRule(db, project.id, version.name, { ...rule, through });
}

export function describeRule({ enabled, rate_limit, coverage_floor, window_size }: AlertRule): string {
  return enabled
    ? `limit ${describeLimit(rate_limit)}, floor ${describeLimit(coverage_floor)}, windows of ${window_size}`
    : 'off';
}
