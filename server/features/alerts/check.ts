import { isRemote, type Version } from '../../core/detector.js';
import { lockProject } from '../../platform/database/projects.js';
import { atomically, type Scope } from '../../platform/database/scope.js';
import { waitForReviewers } from '../../platform/review-priority.js';
import { alertStates } from '../../stats/alert.js';
import { runDetector, selectFirstAwaited, type RunOptions } from '../detection/index.js';
import { ALERTS, MIN_WINDOW, type AlertName, type AlertRule } from './alert.js';
import { insertChange, selectFiring } from './queries/changes.js';
import {
  deleteHistory,
  selectCounted,
  selectUnjudgedMembers,
  selectWaiting,
  updateCounted,
  upsertMembers,
  type Member,
} from './queries/members.js';
import {
  deleteOldWindows,
  insertWindow,
  selectLatestWindows,
  selectReadyThrough,
  selectUnjudgedIn,
  upsertRule,
} from './queries/windows.js';
import { followSwitchOff, listRules, type DetectorAlertRule } from './rules.js';

/** A window has reached the time of this share of its members, so that a few wrong times cannot silence alerts. */
const REACHED_SHARE = 0.9;
const WINDOWS_KEPT = 50;

/** Closes the windows that are due, and records the alerts that start or end. Any process can call it at any time. */
export async function checkAlerts(scope: Scope, run: RunOptions = {}): Promise<void> {
  const { db, project } = scope;
  for (const { version, rule } of await listRules(scope)) {
    if (!rule.enabled) continue;
    await followSwitchOff(scope, version.name);
    if (version.off) continue;
    const range = { after: rule.through, through: await selectReadyThrough(db, project.id, rule.through) };
    // A remote detector's results come later, and a window takes in only what has a result.
    const awaited = isRemote(version) && (await selectFirstAwaited(db, project.id, version.id));
    if (awaited) range.through = Math.min(range.through, awaited - 1);
    const [latest] = await selectLatestWindows(db, project.id, version.name, 1);
    const revisions = [
      ...(await selectUnjudgedMembers(db, { projectId: project.id, version }, latest?.id)),
      ...(await selectUnjudgedIn(db, project.id, version.id, range)),
    ];
    if (await runDetector(scope, version, { ...run, revisions: [...new Set(revisions)] })) continue;
    if (range.through > range.after)
      await withRule(scope, version, (inner, now) => takeIn(inner, now, range.through));
    let closed = 0;
    for (; await withRule(scope, version, closeWindow); closed++) await waitForReviewers(db);
    if (closed) await withRule(scope, version, prune);
  }
}

/** Does a step under the lock, unless the alerts have been switched off or another version has gone live. */
function withRule<T>(
  scope: Scope,
  { id, name }: Version,
  step: (inner: Scope, now: DetectorAlertRule) => Promise<T>,
) {
  return atomically(scope, async (inner) => {
    await lockProject(inner.db, inner.project.id, 'alerts');
    const now = (await listRules(inner)).find(({ version }) => version.name === name);
    return now?.rule.enabled && now.version.live && now.version.id === id ? step(inner, now) : undefined;
  });
}

/** Late evidence for the latest window has it tested again. For an earlier one, it changes nothing. */
async function takeIn(scope: Scope, { version, rule }: DetectorAlertRule, through: number): Promise<void> {
  if (through <= rule.through) return;
  const { db, project } = scope;
  const watched = { projectId: project.id, version };
  const revised = await upsertMembers(db, watched, { after: rule.through, through }, rule.reached);
  await upsertRule(db, project.id, version.name, { ...rule, through });

  const [latest] = await selectLatestWindows(db, project.id, version.name, 1);
  if (!latest || !revised.includes(latest.id)) return;
  const members = await selectCounted(db, watched, latest.id);
  const { flagged, undecided } = casesAmong(members);
  const changed = flagged.length !== latest.window.flagged || undecided.length !== latest.window.undecided;
  if (changed && members.length >= MIN_WINDOW) await recordWindow(scope, { version, rule }, members);
}

async function closeWindow(scope: Scope, { version, rule }: DetectorAlertRule): Promise<boolean> {
  const { db, project } = scope;
  const watched = { projectId: project.id, version };
  const members = await selectWaiting(db, watched, rule.window_size);
  // The verdicts never decide when a window closes, because that would bias the statistical test.
  const overdue = members.length >= MIN_WINDOW && members.some((member) => member.overdue);
  if (members.length < rule.window_size && !overdue) return false;

  await recordWindow(scope, { version, rule }, members);
  const { happened_at } = members[Math.ceil(members.length * REACHED_SHARE) - 1] as Member;
  const reached = new Date(Math.max(Math.min(+happened_at, Date.now()), +(rule.reached ?? 0)));
  await upsertRule(db, project.id, version.name, { ...rule, reached });
  await deleteHistory(db, watched, reached);
  return true;
}

async function prune({ db, project }: Scope, { version, rule }: DetectorAlertRule): Promise<void> {
  const [latest] = await selectLatestWindows(db, project.id, version.name, 1);
  if (latest) await deleteHistory(db, { projectId: project.id, version }, rule.reached, latest.id);
  await deleteOldWindows(db, project.id, version.name, WINDOWS_KEPT);
}

function casesAmong(members: Member[]) {
  return {
    flagged: members.filter(({ verdict }) => verdict === 'unsupported'),
    undecided: members.filter(({ verdict }) => verdict === 'insufficient_evidence' || verdict === 'error'),
  };
}

async function recordWindow({ db, project }: Scope, { version, rule }: DetectorAlertRule, members: Member[]) {
  const { flagged, undecided } = casesAmong(members);
  const counts = { interactions: members.length, flagged: flagged.length, undecided: undecided.length };
  const times = members.map(({ occurred_at }) => occurred_at.getTime());
  const id = await insertWindow(db, {
    ...counts,
    project_id: project.id,
    detector: version.name,
    version_id: version.id,
    rate_limit: rule.rate_limit,
    coverage_floor: rule.coverage_floor,
    first_at: new Date(Math.min(...times)),
    last_at: new Date(Math.max(...times)),
    flagged_release: mainRelease(flagged),
    undecided_release: mainRelease(undecided),
  });
  await updateCounted(db, { projectId: project.id, version }, members, id);
  const before = await selectFiring(db, project.id, version.name);
  const after = firingAfter(counts, rule, before);
  for (const alert of ALERTS.filter((name) => after[name] !== before.has(name))) {
    await insertChange(db, id, { alert, state: after[alert] ? 'firing' : 'resolved' });
  }
}

/**
 * An alert starts when a window is significantly beyond its limit, and ends when one is within the limit. In between
 * it keeps its state, because otherwise a lasting fault would start it again every few windows. While evidence
 * coverage is too low, a low rate does not end the rate alert.
 */
function firingAfter(
  { interactions, flagged, undecided }: Record<'interactions' | 'flagged' | 'undecided', number>,
  { rate_limit, coverage_floor }: AlertRule,
  before: Map<AlertName, unknown>,
): Record<AlertName, boolean> {
  const tested = alertStates(
    { flag: flagged, abstain: undecided, passed: interactions - flagged - undecided },
    { rateLimit: rate_limit, coverageFloor: coverage_floor },
  );
  const lowCoverage = (interactions - undecided) / interactions < coverage_floor;
  const high = flagged / interactions > rate_limit;
  const coverage = tested.coverage === 'firing' || (before.has('evidence_coverage') && lowCoverage);
  const rate = tested.rate === 'firing' || (before.has('unsupported_rate') && (high || coverage));
  return { unsupported_rate: rate, evidence_coverage: coverage };
}

/** The release that more than half of the members have, if there is one. */
function mainRelease(members: Member[]): string | null {
  const counts = new Map<string | null, number>();
  for (const { release } of members) counts.set(release, (counts.get(release) ?? 0) + 1);
  return [...counts].find(([, n]) => n > members.length / 2)?.[0] ?? null;
}
