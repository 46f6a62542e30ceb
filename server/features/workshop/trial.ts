import { isRemote, type Version } from '../../core/detector.js';
import { versionName } from '../../core/names.js';
import type { Result, Verdict } from '../../core/result.js';
import { parseRule, type Rule } from '../../detectors/engine/rule.js';
import type { RemoteRule } from '../../detectors/remote/judge.js';
import type { Scope } from '../../platform/database/scope.js';
import {
  canRun,
  findQuestion,
  frozenRule,
  judgeFor,
  listVersions,
  loadJudge,
  selectResultsOf,
  selectScores,
  type RemoteJudge,
} from '../detection/index.js';
import { claimAtIssue, fillResults } from '../evaluation/index.js';
import { describeCases, idsOf, readableLabels, type Labelled, type TrialRow } from './cases.js';
import { sampleOf } from './halves.js';
import { answersOf, keptFromJudge, type Asking } from './judge-trial.js';
import { judgeEdit } from './threads.js';
import { CASES_PER_PAGE, DEFAULT_SAMPLE, tally, type CaseGroup, type Trial } from './trial-outcome.js';

export interface TrialRequest {
  source: string;
  /** The version that the edit started from. */
  from?: string;
  reviewer: string;
  /** The key of the group to show, and the page of it. By default the first of each. */
  group?: string;
  page?: number;
  signal?: AbortSignal;
  /** How many labels a remote edit is tried on. */
  sample?: number;
  asking?: Asking;
}

/**
 * The version to compare a rule with: the one it was edited from, else its predecessor, else the question's live one.
 */
export function pickBase(
  versions: Version[],
  rule: Pick<Rule, 'name' | 'question'>,
  from?: string,
): Version | undefined {
  const peers = versions.filter(({ question }) => question === rule.question);
  return (
    peers.find((peer) => versionName(peer) === from) ??
    peers.find(({ name }) => name === rule.name) ??
    peers.find(({ live }) => live) ??
    peers[0]
  );
}

/** Runs an edit on its question's labelled set, and saves nothing of it. Returns undefined if the question is new. */
export async function tryEdit(scope: Scope, request: TrialRequest): Promise<Trial | undefined> {
  const rule = await frozenRule(scope, parseRule(request.source));
  const base = pickBase(await listVersions(scope), rule, request.from);
  if (!base) return undefined;
  const unchanged = base.hash === rule.hash && canRun(base);
  const labelled = await readableLabels(scope, base.questionId);
  const { rows, ...remote } = isRemote(rule.kind)
    ? await askOnSample(scope, base, unchanged ? undefined : (rule as RemoteRule), labelled.rows, request)
    : { rows: await judgeLabelled(scope, base, unchanged ? undefined : rule, labelled, request.signal) };

  const groups = groupCases(rows);
  const chosen = groups.find(({ group }) => group.key === request.group) ?? groups[0];
  const pages = Math.ceil((chosen?.rows.length ?? 0) / CASES_PER_PAGE);
  const asked = chosen?.group.key === request.group;
  const page = asked ? Math.min(request.page ?? 1, pages) : 1;
  const listed = chosen?.rows.slice((page - 1) * CASES_PER_PAGE, page * CASES_PER_PAGE) ?? [];
  return {
    base: versionName(base),
    question: await findQuestion(scope, base.question),
    unchanged,
    n: rows.length,
    erased: labelled.erased,
    untried: labelled.rows.length - rows.length,
    ...remote,
    before: tally(rows, ({ before }) => before),
    after: tally(rows, ({ after }) => after.verdict),
    groups: groups.map(({ group }) => group),
    shown: chosen && {
      group: chosen.group,
      asked,
      page,
      pages,
      cases: await describeCases(scope, base, request.reviewer, listed),
    },
  };
}

/** Has the threads read and judge the labelled set, so that the first edit is as quick as the later ones. */
export async function warmUpThreads(scope: Scope, version: Version, signal: AbortSignal): Promise<void> {
  if (!version.source || isRemote(version)) return;
  const labelled = await readableLabels(scope, version.questionId);
  await judgeLabelled(scope, version, parseRule(version.source), labelled, signal);
}

/** The base version's verdicts, after it has been given those that cost nothing. */
async function scoresOf(scope: Scope, base: Version, ids: number[]) {
  const scores = await selectScores(scope.db, base.id, ids);
  const missing = ids.filter((id) => !scores.has(id));
  if (!missing.length) return scores;
  await fillResults(scope, base, missing);
  return selectScores(scope.db, base.id, ids);
}

/** What a remote version has not run on is left out, and is not its mistake. */
function pair(
  base: Version,
  rows: Labelled[],
  before: Map<number, Pick<Result, 'verdict'>>,
  after: Map<number, Result>,
) {
  return rows.flatMap((row): TrialRow[] => {
    const [earlier, result] = [before.get(row.revision_id), after.get(row.revision_id)];
    if (!result || (!earlier && isRemote(base))) return [];
    return [{ ...row, before: earlier?.verdict ?? 'error', after: result }];
  });
}

/** Without an edit, the base version's own results are used. */
async function judgeLabelled(
  scope: Scope,
  base: Version,
  edit: Rule | undefined,
  { rows, hashes }: Awaited<ReturnType<typeof readableLabels>>,
  signal?: AbortSignal,
): Promise<TrialRow[]> {
  const scores = await scoresOf(scope, base, idsOf(rows));
  const subjects = rows.map(({ revision_id, interaction }) => ({
    revisionId: revision_id,
    key: `${hashes.get(revision_id)} ${interaction}`,
  }));
  const results = await (edit
    ? judgeEdit(scope.db, edit.source, subjects, signal)
    : selectResultsOf(scope.db, base.id, idsOf(rows)));
  return pair(base, rows, scores, results);
}

/** Tries a remote edit, or else the base version, on a sample. Until the answers are there, it shows no case. */
async function askOnSample(
  scope: Scope,
  base: Version,
  edit: RemoteRule | undefined,
  labelled: Labelled[],
  { sample: size = DEFAULT_SAMPLE, asking }: TrialRequest,
): Promise<{ rows: TrialRow[] } & Pick<Trial, 'calls' | 'kept'>> {
  const stored = await scoresOf(scope, base, idsOf(labelled));
  const saved = isRemote(base) && canRun(base) ? await loadJudge(scope, base) : undefined;
  const judge = edit ? await judgeFor(scope, edit) : (saved as RemoteJudge);
  const kept = await keptFromJudge(scope, judge);
  if (!edit && stored.size === labelled.length) {
    const results = await selectResultsOf(scope.db, base.id, idsOf(labelled));
    return { rows: pair(base, labelled, stored, results), kept };
  }

  const sample = sampleOf(labelled, size);
  const asksBase = edit && saved && sample.some(({ revision_id }) => !stored.has(revision_id));
  const { results, calls } = await answersOf(
    scope,
    asksBase ? [judge, saved] : [judge],
    idsOf(sample),
    asking,
  );
  const [after = new Map<number, Result>(), earlier] = results;
  const rows = calls.state !== 'done' ? [] : pair(base, sample, edit ? (earlier ?? stored) : after, after);
  return { rows: rows.map((row) => ({ ...row, earlier: earlier?.get(row.revision_id) })), calls, kept };
}

/** What the edit breaks and fixes, and then all of its mistakes by reason and tool, the largest group first. */
function groupCases(rows: TrialRow[]): { group: CaseGroup; rows: TrialRow[] }[] {
  const groups = new Map<string, { group: CaseGroup; rows: TrialRow[] }>();
  const add = (row: TrialRow, kind: CaseGroup['kind'], reason?: string, tool?: string) => {
    const key = JSON.stringify([kind, reason, tool]);
    const entry = groups.get(key) ?? { group: { key, kind, reason, tool, total: 0 }, rows: [] };
    entry.group.total = entry.rows.push(row);
    groups.set(key, entry);
  };
  for (const row of rows.filter(({ label }) => label !== 'insufficient_evidence')) {
    const wrong = (verdict: Verdict) => (verdict === 'unsupported') !== (row.label === 'unsupported');
    const { verdict, findings } = row.after;
    if (wrong(verdict) !== wrong(row.before)) add(row, wrong(verdict) ? 'broken' : 'fixed');
    if (verdict === 'error') add(row, 'failed');
    if (!wrong(verdict)) continue;
    const tool = claimAtIssue(row.after)?.tool;
    if (verdict === 'unsupported') add(row, 'false_alarm', findings[0]?.reason, tool);
    else add(row, 'missed', row.reason ?? undefined, tool);
  }
  const rank = ({ kind }: CaseGroup) => ['broken', 'fixed', 'missed', 'false_alarm', 'failed'].indexOf(kind);
  return [...groups.values()].sort((a, b) => rank(a.group) - rank(b.group) || b.group.total - a.group.total);
}
