import { lockProject } from '../../platform/database/projects.js';
import { atomically, type Scope } from '../../platform/database/scope.js';
import { eventLoopYielder } from '../../platform/yield-event-loop.js';
import { alertStates } from '../../stats/alert.js';
import { runDetector, type RunOptions } from '../detection/index.js';
import { ALERTS, MIN_WINDOW, type AlertName, type AlertRule } from './alert.js';
import { insertChange, selectFiring } from './queries/changes.js';
import {
  insertWindow,
  selectMembers,
  selectReadyThrough,
  selectUnjudgedIn,
  upsertRule,
} from './queries/windows.js';
import { findRule, listRules, type DetectorAlertRule } from './rules.js';

type Member = Awaited<ReturnType<typeof selectMembers>>[number];

/** Closes the windows that are due, and records the alerts that start or end. Any process can call it at any time. */
export async function checkAlerts(scope: Scope, run: RunOptions = {}): Promise<void> {
  const { db, project } = scope;
  const yieldEventLoop = eventLoopYielder(scope);
  for (const { version, rule } of await listRules(scope)) {
    if (!rule.enabled) continue;
    const range = { after: rule.through, through: await selectReadyThrough(db, project.id, rule.through) };
    if (range.through <= range.after) continue;
    const unjudged = () => selectUnjudgedIn(db, project.id, version.id, range);
    const missing = await unjudged();
    await runDetector(scope, version, { ...run, revisions: missing });
    const [left] = missing.length ? await unjudged() : [];
    const ready = { version, through: left ? left - 1 : range.through, caughtUp: !left };
    while (await atomically(scope, (inner) => closeWindow(inner, ready))) await yieldEventLoop();
  }
}

async function closeWindow(
  scope: Scope,
  ready: Pick<DetectorAlertRule, 'version'> & { through: number; caughtUp: boolean },
): Promise<boolean> {
  const { db, project } = scope;
  await lockProject(db, project.id, 'alerts');
  const { version, rule } = await findRule(scope, ready.version.name);
  if (!rule.enabled || version.id !== ready.version.id) return false;

  const range = { after: rule.through, through: ready.through };
  const members = await selectMembers(db, project.id, version.id, range, rule.window_size);
  const [first, last] = [members[0], members.at(-1)];
  // The verdicts never decide when a window closes, because that would bias the statistical test.
  const overdue = ready.caughtUp && first?.overdue && members.length >= MIN_WINDOW;
  const closes = last && (members.length === rule.window_size || overdue);
  // Even if no window closes, `through` moves past the interactions that make no claim.
  const through = closes ? last.id : first ? first.id - 1 : ready.through;
  if (through > rule.through) await upsertRule(db, project.id, version.name, { ...rule, through });
  if (closes) await recordWindow(scope, { version, rule }, members);
  return Boolean(closes);
}

async function recordWindow({ db, project }: Scope, { version, rule }: DetectorAlertRule, members: Member[]) {
  const flagged = members.filter(({ verdict }) => verdict === 'unsupported');
  const undecided = members.filter(
    ({ verdict }) => verdict === 'insufficient_evidence' || verdict === 'error',
  );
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
