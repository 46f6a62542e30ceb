import type { Scope } from '../../platform/database/scope.js';
import { ALERTS, type AlertChange, type AlertStatus, type Delivery } from './alert.js';
import { selectChanges, selectFiring, wasSwitchedOff } from './queries/changes.js';
import { selectDeliveries } from './queries/deliveries.js';
import { selectLatestWindows, type ClosedWindow } from './queries/windows.js';
import { listRules } from './rules.js';

/** The state of both alerts after the latest window, for each detector whose alerts are on. */
export async function alertStatuses(scope: Scope): Promise<AlertStatus[]> {
  const statuses: AlertStatus[] = [];
  for (const { version, rule } of await listRules(scope)) {
    if (!rule.enabled || version.off) continue;
    const firing = await selectFiring(scope.db, scope.project.id, version.name);
    const [last] = await latestWindows(scope, version.name, 1);
    // An alert that was switched off did not end, so its window must not pass for a good one.
    const latest = last && !(await wasSwitchedOff(scope.db, last.id)) ? last : undefined;
    // A low rate proves nothing while evidence is missing.
    const quiet = firing.has('evidence_coverage') ? 'unknown' : latest ? 'ok' : 'too_few';
    for (const alert of ALERTS) {
      statuses.push({
        detector: version.name,
        alert,
        state: firing.has(alert) ? 'firing' : quiet,
        since: firing.get(alert)?.toISOString() ?? null,
        window: latest?.window ?? null,
      });
    }
  }
  return statuses;
}

/** Newest first. */
export function latestWindows(
  { db, project }: Scope,
  detector: string,
  limit: number,
): Promise<ClosedWindow[]> {
  return selectLatestWindows(db, project.id, detector, limit);
}

export interface AlertHistory {
  total: number;
  changes: (AlertChange & { deliveries: Delivery[] })[];
}

/** Newest first. */
export async function alertHistory({ db, project }: Scope, page = 1): Promise<AlertHistory> {
  const { total, changes } = await selectChanges(db, project.id, page);
  const deliveries = await selectDeliveries(
    db,
    changes.map(({ id }) => id),
  );
  return {
    total,
    changes: changes.map((change) => ({
      ...change,
      deliveries: deliveries.filter(({ change_id }) => change_id === change.id),
    })),
  };
}
