// What a filter selects. The list, the exports and hand-picked queues all ask here.
import type { Version } from '../../core/detector.js';
import { chunks, type Scope } from '../../platform/database/scope.js';
import { waitForReviewers } from '../../platform/review-priority.js';
import {
  findQuestion,
  listVersions,
  runDetector,
  shownVersion,
  summarise,
  type RunOptions,
} from '../detection/index.js';
import { searchForms } from '../privacy/index.js';
import { selectTotals } from '../revisions/index.js';
import { isByLabel, isByResult, type Narrowing } from './filter.js';
import { scanMatching, selectUnjudgedAmong, type ListQuery, type Match } from './queries/listing.js';

const BATCH = 1000;

/** The labels that count are those of `question`, and by default those of the detector's question. */
export async function toListQuery(scope: Scope, filter: Narrowing, question?: string): Promise<ListQuery> {
  const version = shownVersion(await listVersions(scope), filter.detector, question);
  const questionId = question ? (await findQuestion(scope, question)).id : version.questionId;
  const terms = await searchForms(scope, termsOf(filter.q ?? ''));
  const standIns = isByResult(filter) && !isByLabel(filter) && (await hasStandIns(scope, version));
  return { projectId: scope.project.id, version, questionId, filter, terms, standIns };
}

async function hasStandIns(scope: Scope, version: Version): Promise<boolean> {
  if (!(await selectTotals(scope.db, scope.project.id)).erased) return false;
  return (await summarise(scope, {}).results([version])).byVersion(version).inherited > 0;
}

/** The words and the quoted phrases. */
function termsOf(query: string): string[] {
  return [...query.matchAll(/["“”„]([^"“”„]+)["“”„]|[^\s"“”„]+/g)].map(([word, phrase]) => phrase ?? word);
}

/** The keys of all matches, newest first. It stops soon after it has more than `limit`. */
export async function allMatches({ db }: Scope, wanted: ListQuery, limit = Infinity): Promise<Match[]> {
  const matches: Match[] = [];
  for await (const { found, last } of scanMatching(db, wanted)) {
    for (const match of found) matches.push(match);
    if (last || matches.length > limit) break;
    await waitForReviewers();
  }
  return matches;
}

/** Computes the results that these matches lack, unless the detector is off. */
export async function judgeMatches(
  scope: Scope,
  { version }: ListQuery,
  matches: Match[],
  run?: RunOptions,
): Promise<void> {
  if (version.off) return;
  const revisions = [];
  for (const batch of chunks(matches, BATCH))
    revisions.push(...(await selectUnjudgedAmong(scope.db, version, batch)));
  await runDetector(scope, version, { ...run, revisions });
}

/** Computes the results that the filter selects by, so that nothing is left out only because it is not judged yet. */
export async function judgeForFilter(scope: Scope, wanted: ListQuery, run?: RunOptions): Promise<void> {
  const { version, filter } = wanted;
  if (!isByResult(filter) || version.off) return;
  if (isByLabel(filter)) {
    const labelled = await allMatches(scope, { ...wanted, filter: { label: filter.label } });
    await judgeMatches(scope, wanted, labelled, run);
  } else await runDetector(scope, version, run);
}
