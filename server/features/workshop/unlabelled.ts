// What an edit does where there is no label to say whether it is right.
import type { Result } from '../../core/result.js';
import type { Scope } from '../../platform/database/scope.js';
import { splitBySize } from '../revisions/index.js';
import { selectNewestUnlabelled } from './queries/trials.js';
import type { Subject } from './threads.js';

/** How many of the newest unlabelled interactions are counted. A page has to answer while one types. */
export const UNLABELLED_LIMIT = { page: 1000, command: 10_000 };

export interface Unlabelled {
  subjects: (Subject & { interaction: string })[];
  /** There are others, which are older or very large. */
  isSample: boolean;
}

export async function readUnlabelled(scope: Scope, questionId: number, limit: number): Promise<Unlabelled> {
  const rows = await selectNewestUnlabelled(scope.db, scope.project.id, questionId, limit + 1);
  const { large } = await splitBySize(
    scope.db,
    rows.map(({ revisionId }) => revisionId),
  );
  const subjects = rows
    .slice(0, limit)
    .filter(({ revisionId }) => !large.includes(revisionId))
    .map(({ revisionId, interaction, hashes }) => ({
      revisionId,
      interaction,
      key: `${hashes} ${interaction}`,
    }));
  return { subjects, isSample: subjects.length < rows.length };
}

type Verdicts = Map<number, Pick<Result, 'verdict'>>;

/** What lacks a result on either side is left out. */
export function changedFlags({ subjects, isSample }: Unlabelled, before: Verdicts, after: Verdicts) {
  const judged = subjects.filter(({ revisionId }) => before.has(revisionId) && after.has(revisionId));
  const onlyIn = (one: Verdicts, other: Verdicts) =>
    judged.filter(
      ({ revisionId }) =>
        one.get(revisionId)?.verdict === 'unsupported' && other.get(revisionId)?.verdict !== 'unsupported',
    );
  return {
    n: judged.length,
    isSample: isSample || judged.length < subjects.length,
    flagsBefore: onlyIn(before, new Map()).length,
    flagged: onlyIn(after, before),
    cleared: onlyIn(before, after),
  };
}
