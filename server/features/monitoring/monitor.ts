// Everything that the monitor page shows.
import { DAY, HOUR, parseTime } from '../../core/time.js';
import type { Scope } from '../../platform/database/scope.js';
import { lowerLimit } from '../../stats/interval.js';
import {
  byGroup,
  canRun,
  listLiveChanges,
  listVersions,
  liveVersions,
  summarise,
  sumOf,
  watchedVersion,
  type GroupTally,
  type RunOptions,
  type Tally,
} from '../detection/index.js';
import { correctedRate, DEFERRED, shouldDefer } from './corrected-rate.js';
import { PERIODS, type Period, type MonitorQuery } from './periods.js';
import { selectExtent } from './queries/periods.js';
import { describeBasis, meanTrustOf } from './rates.js';

const MIN_STEPS = 7;
const MAX_GROUPS = 12;
/** With enough traffic every difference is significant, so a group's rate must also be this many times the others'. */
const MIN_RATE_RATIO = 1.5;

/** The period to show. By default it ends at the newest interaction. Empty time before the first one is trimmed. */
async function periodOf({ db, project }: Scope, { period, until }: MonitorQuery): Promise<Period | null> {
  const all = await selectExtent(db, project.id);
  if (!all) return null;
  // Times more than a day in the future are ignored, so that one wrong timestamp cannot move the chart.
  const { last } = (await selectExtent(db, project.id, { to: new Date(Date.now() + DAY) })) ?? all;
  const { step, steps } = PERIODS[period];
  const floor = (time: Date, unit: number) => Math.floor(+time / unit) * unit;
  const chosen = parseTime(until ?? '');
  const to = chosen ? floor(chosen, DAY) + DAY : floor(last, step) + step;
  const from = Math.max(to - steps * step, Math.min(floor(all.first, step), to - MIN_STEPS * step));
  return { from: new Date(from), to: new Date(to), step };
}

export interface Group extends GroupTally {
  /** The same counts for all other groups together. */
  others: Tally;
  /** The rates in which it is clearly worse than those. */
  worse: ('unsupported' | 'undecided')[];
}

/**
 * Whether the group's exact interval is wholly above the others'. Both are widened for the number of groups tested.
 */
function exceeds(own: Tally, others: Tally, key: Group['worse'][number], groups: number): boolean {
  if (!others.claims || own[key] / own.claims <= (MIN_RATE_RATIO * others[key]) / others.claims) return false;
  const side = (n: number) => ({ sum: n, squares: n, guard: 1 });
  const least = (x: number, n: number) => lowerLimit(side(x), side(n - x), 0.05 / groups);
  return least(own[key], own.claims) > 1 - least(others.claims - others[key], others.claims);
}

/** The groups with the most claims that are unsupported or undecided. */
function worstGroups(parts: GroupTally[], total: Tally) {
  const tallies = byGroup(parts).filter(({ claims }) => claims > 0);
  const problemClaims = ({ unsupported, undecided }: Tally) => unsupported + undecided;
  const ranked = tallies.toSorted((a, b) => problemClaims(b) - problemClaims(a) || b.claims - a.claims);
  const groups = ranked.slice(0, MAX_GROUPS).map((tally): Group => {
    const others = {
      claims: total.claims - tally.claims,
      unsupported: total.unsupported - tally.unsupported,
      undecided: total.undecided - tally.undecided,
      judged: total.judged - tally.judged,
      unjudged: total.unjudged - tally.unjudged,
    };
    const keys = tally.group === null ? [] : (['unsupported', 'undecided'] as const);
    return { ...tally, others, worse: keys.filter((key) => exceeds(tally, others, key, tallies.length)) };
  });
  return { groups, more: ranked.length - groups.length };
}

/** Null while the project has no interactions. */
export async function loadMonitor(scope: Scope, wanted: MonitorQuery, run?: RunOptions) {
  const versions = await listVersions(scope);
  const version = watchedVersion(versions, wanted.detector);
  const period = await periodOf(scope, wanted);
  if (!period) return null;
  const live = await liveVersions(scope);
  const summary = summarise(scope, period);

  const served = await summary.tallies(version, period.step === HOUR ? 'hour' : 'day');
  served.sort((a, b) => a.time - b.time);
  const total = sumOf(served);
  const points = Array.from({ length: (+period.to - +period.from) / period.step }, (_, index) => {
    const start = new Date(+period.from + index * period.step);
    const parts = served.filter(({ time }) => time === +start).sort((a, b) => b.claims - a.claims);
    return { start, ...sumOf(parts), release: parts.find(({ claims }) => claims)?.group ?? null };
  });
  const firstServed = (release: Group) =>
    served.find(({ group, claims }) => claims && group === release.group)?.time ?? 0;
  const release = worstGroups(served, total);
  release.groups.sort((a, b) => firstServed(b) - firstServed(a));

  const { interactions: all, settled: interactions, byVersion } = await summary.results(live);
  const counts = (version.live ? byVersion : (await summary.results([version])).byVersion)(version);
  const deferred = !wanted.corrected && (await shouldDefer(scope, version));
  const changes = await listLiveChanges(scope, version.name);
  return {
    version,
    versions,
    period,
    interactions,
    unjudged: counts.unjudged,
    basis: describeBasis(version, { ...counts, arriving: all - interactions }),
    runnable: canRun(version),
    total,
    points,
    breakdowns: {
      release,
      tool: worstGroups(await summary.tallies(version, 'tool'), total),
      tenant: worstGroups(await summary.tallies(version, 'tenant'), total),
    },
    changes: changes.filter(
      ({ cause, at }) => cause !== 'added' && cause !== 'switched off' && at >= period.from,
    ),
    corrected: deferred ? DEFERRED : await correctedRate(scope, version, period, interactions, run),
    trust: meanTrustOf(await summary.flags(live), live[0] ? byVersion(live[0]).judged : 0),
    detectors: live.map((one) => ({ version: one, ...byVersion(one) })),
  };
}

export type MonitorData = NonNullable<Awaited<ReturnType<typeof loadMonitor>>>;
export type Point = MonitorData['points'][number];
