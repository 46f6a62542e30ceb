// Counts over a period. Days that have not changed are read from their summaries, and the others from the
// results. So the counts are always exact, and the summaries only make them faster.
import { DAY } from '../../core/time.js';
import { lockProject } from '../../platform/database/projects.js';
import { atomically, type Scope } from '../../platform/database/scope.js';
import { waitForReviewers } from '../../platform/review-priority.js';
import { liveVersions, type LiveVersion } from './live-versions.js';
import { clearDay, insertSummaries, selectDueDays, selectSummaries } from './queries/day-summaries.js';
import {
  RESULT_COUNTS,
  selectFlagPatterns,
  selectResultCounts,
  selectTallies,
  type Cut,
  type ResultCounts,
  type ResultRow,
} from './queries/rates.js';
import { sumOf, type Span } from './rates.js';
import { listVersions, liveAndNewest } from './versions.js';

/** The time limit of one run, because other background work waits for it. */
const TIME_LIMIT_MS = 20_000;
const CUTS = ['day', 'tool', 'tenant'] as const;
/** A placeholder version, under which the result counts hold the number of all interactions. */
const EVERY = { id: 0 };

type Keyed = { id: number };

const nameOf = (cut: Cut | 'results', { id }: Keyed) => `${cut} ${id}`;
const flagsName = (versions: LiveVersion[]) => `flags ${versions.map(({ id }) => id).join()}`;
const idsOf = (versions: Keyed[]) => versions.map(({ id }) => id);

/** Counts stored results. It runs no detector. */
export function summarise({ db, project }: Scope, span: Span) {
  async function gather<Row>(names: string[], count: (spans: Span[]) => Promise<Row[]>): Promise<Row[]> {
    const kept = await selectSummaries<Row>(db, project.id, names, span);
    const starts = [span.from, ...kept.map(({ day }) => new Date(+day + DAY))];
    const rest = starts
      .map((from, index) => ({ from, to: kept[index]?.day ?? span.to }))
      .filter(({ from, to }) => !from || !to || from < to);
    return [...kept.flatMap(({ parts }) => parts.flat()), ...(rest.length ? await count(rest) : [])];
  }
  async function results(versions: Keyed[]) {
    const rows = await gather(
      [EVERY, ...versions].map((version) => nameOf('results', version)),
      (spans) => selectResultCounts(db, project.id, idsOf(versions), spans),
    );
    /** Adds up the version's rows that `counts` picks. */
    const sum = ({ id }: Keyed, counts: (row: ResultRow) => boolean) => {
      const own = rows.filter((row) => row.version === id && counts(row));
      const totals = RESULT_COUNTS.map((key) => [key, own.reduce((total, row) => total + row[key], 0)]);
      return Object.fromEntries(totals) as ResultCounts;
    };
    const [all, settled] = [sum(EVERY, () => true), sum(EVERY, (row) => !row.arriving).judged];
    /** What rates are computed from: the settled interactions, erased ones included. */
    const byVersion = (version: Keyed) => {
      const counts = sum(version, (row) => !row.arriving);
      const inherited = sum(version, (row) => !row.arriving && row.inherited).judged;
      return { ...counts, inherited, unjudged: settled - counts.judged };
    };
    return { interactions: all.judged, erased: all.erased, settled, sum, byVersion };
  }

  /** A group may come in several parts. By tool, the group without a tool counts all the interactions. */
  async function tallies(version: Keyed, by: Cut) {
    const parts = await gather([nameOf(by, version)], (spans) =>
      selectTallies(db, project.id, version.id, by, spans),
    );
    if (by !== 'tool') return parts;
    const { judged, unjudged } = (await results([version])).byVersion(version);
    return [...parts, { ...sumOf([]), time: 0, group: null, judged, unjudged }];
  }

  const flags = (versions: LiveVersion[]) =>
    gather([flagsName(versions)], (spans) => selectFlagPatterns(db, project.id, versions, spans));
  return { results, tallies, flags };
}

/** Summarises the days that have changed, for the live and newest versions. Breakdowns are kept for the main live one. */
export async function summariseDays(scope: Scope): Promise<void> {
  const [live, deadline] = [await liveVersions(scope), performance.now() + TIME_LIMIT_MS];
  const counted = liveAndNewest(await listVersions(scope));
  const names = [flagsName(live), ...counted.map((version) => nameOf('results', version))];
  for (const day of await selectDueDays(scope.db, scope.project.id, names)) {
    await waitForReviewers();
    await atomically(scope, async ({ db, project: { id } }) => {
      await lockProject(db, id, 'summaries');
      await clearDay(db, id, day);
      const spans = [{ from: day, to: new Date(+day + DAY) }];
      const summaries: Record<string, unknown[]> = {
        [flagsName(live)]: await selectFlagPatterns(db, id, live, spans),
      };
      const counts = await selectResultCounts(db, id, idsOf(counted), spans);
      for (const one of [EVERY, ...counted])
        summaries[nameOf('results', one)] = counts.filter(({ version }) => version === one.id);
      for (const main of live.slice(0, 1)) {
        for (const by of CUTS) summaries[nameOf(by, main)] = await selectTallies(db, id, main.id, by, spans);
      }
      await insertSummaries(db, id, day, summaries);
    });
    if (performance.now() > deadline) return;
  }
}
