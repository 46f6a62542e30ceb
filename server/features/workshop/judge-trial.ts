// Trials that involve a remote rule. A request makes calls only after Try was pressed, and only one round of them:
// the page asks for the next round, so leaving it or pressing Cancel ends the spending.
import { versionName } from '../../core/names.js';
import type { Result } from '../../core/result.js';
import type { Scope } from '../../platform/database/scope.js';
import {
  preview,
  runDetector,
  runRemote,
  selectScores,
  settles,
  type RemoteJudge,
} from '../detection/index.js';
import { selectLabelledSet } from '../labels/index.js';
import { idsOf } from './cases.js';
import type { Calls, Kept } from './trial-outcome.js';

/** A round is this many times as large as the rule's concurrency. */
const ROUND = 2;
/** A trial goes on without this share of its answers, if their calls fail. */
const FEW = 0.1;

/** Permission to make calls, which only a press of Try or Improve gives. */
export interface Asking {
  signal?: AbortSignal;
}

/** Each judge's results on the revisions, and the calls that are still needed. */
export async function answersOf(
  scope: Scope,
  judges: RemoteJudge[],
  revisionIds: number[],
  asking?: Asking,
): Promise<{ results: Map<number, Result>[]; calls: Calls }> {
  const calls: Calls = { state: 'done', needed: 0, of: judges.length * revisionIds.length, cost: 0 };
  const results = [];
  for (const judge of judges) {
    let known = await preview(scope, judge, revisionIds);
    let problem: string | undefined;
    if (asking && calls.state === 'done' && known.open.length) {
      // In random order, so that a few calls that always fail cannot hold up the rest.
      const round = known.open
        .sort(() => Math.random() - 0.5)
        .slice(0, ROUND * judge.rule.options.concurrency);
      // Replies are stored, but no results: the sample favours failures, and would slant the version's figures.
      ({ problem } = await runRemote(scope, { ...judge, version: undefined }, round, asking));
      known = await preview(scope, judge, revisionIds);
    }
    results.push(known.results);
    const { length } = known.open;
    if (!length) continue;
    calls.needed += length;
    calls.cost = known.cost === undefined || calls.cost === undefined ? undefined : calls.cost + known.cost;
    calls.problem = problem ?? calls.problem;
    const canDoWithout = length <= FEW * revisionIds.length && (problem || !asking);
    if (calls.state === 'done' && !canDoWithout) calls.state = problem ? 'failed' : 'open';
  }
  return { results, calls };
}

/** How many of the labelled failures the detector in `only_if` settles as no failure. */
export async function keptFromJudge(scope: Scope, judge: RemoteJudge): Promise<Kept | undefined> {
  const { gate } = judge;
  if (!gate) return undefined;
  const labelled = await selectLabelledSet(scope.db, gate.questionId);
  const revisions = idsOf(labelled);
  await runDetector(scope, gate, { revisions });
  const scores = await selectScores(scope.db, gate.id, revisions);
  const judged = labelled.flatMap(({ label, revision_id }) => {
    const result = scores.get(revision_id);
    return result
      ? [{ label, settled: settles(judge, result), flagged: result.verdict === 'unsupported' }]
      : [];
  });
  const failures = judged.filter(({ label }) => label === 'unsupported');
  return {
    gate: versionName(gate),
    labelled: judged.length,
    settled: judged.filter(({ settled }) => settled).length,
    failures: failures.length,
    kept: failures.filter(({ settled, flagged }) => settled && !flagged).length,
  };
}
