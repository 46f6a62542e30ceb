import { isRemote, type Version } from '../../core/detector.js';
import { versionName } from '../../core/names.js';
import type { Result } from '../../core/result.js';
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
import { changeOf, sampleOf } from './halves.js';
import { answersOf, keptFromJudge, type Asking } from './judge-trial.js';
import { judgeEdit, type Subject } from './threads.js';
import {
  CASES_PER_PAGE,
  DEFAULT_SAMPLE,
  tally,
  type CaseGroup,
  type Trial,
  type UnlabelledEffect,
} from './trial-outcome.js';
import { changedFlags, readUnlabelled, UNLABELLED_LIMIT } from './unlabelled.js';

/** How many of the newly flagged are shown, and how many of the cleared. */
const EXAMPLES = 3;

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
    unlabelled:
      unchanged || isRemote(rule.kind) ? undefined : await tryUnlabelled(scope, base, rule, request.signal),
    before: tally(rows, ({ before }) => before),
    after: tally(rows, ({ after }) => after.verdict),
    groups: groups.map(({ group }) => group),
    shown: chosen && {
      group: chosen.group,
      asked,
      page,
      pages,
      cases: await describeCases(scope, base, rule, request.reviewer, listed),
    },
  };
}

/** Has the threads read and judge what a trial needs, so that the first edit is as quick as the later ones. */
export async function warmUpThreads(scope: Scope, version: Version, signal: AbortSignal): Promise<void> {
  if (!version.source || isRemote(version)) return;
  const labelled = await readableLabels(scope, version.questionId);
  const rule = parseRule(version.source);
  await judgeLabelled(scope, version, rule, labelled, signal);
  await tryUnlabelled(scope, version, rule, signal);
}

async function tryUnlabelled(
  scope: Scope,
  base: Version,
  edit: Rule,
  signal?: AbortSignal,
): Promise<UnlabelledEffect> {
  const unlabelled = await readUnlabelled(scope, base.questionId, UNLABELLED_LIMIT.page);
  const revisionsOf = (subjects: Subject[]) => subjects.map(({ revisionId }) => revisionId);
  const before = await scoresOf(scope, base, revisionsOf(unlabelled.subjects));
  const after = await judgeEdit(scope.db, edit.source, unlabelled.subjects, signal);
  const { flagged, cleared, ...counts } = changedFlags(unlabelled, before, after);
  const dropped = await selectResultsOf(scope.db, base.id, revisionsOf(cleared.slice(0, EXAMPLES)));
  const examplesOf = (subjects: typeof flagged, results: Map<number, Result>) =>
    subjects.slice(0, EXAMPLES).map(({ interaction, revisionId }) => {
      const { quote, message } = results.get(revisionId)?.findings[0] ?? {};
      return { interaction, isFlagged: subjects === flagged, quote, message };
    });
  return {
    ...counts,
    flagged: flagged.map(({ interaction }) => interaction),
    cleared: cleared.map(({ interaction }) => interaction),
    examples: [...examplesOf(flagged, after), ...examplesOf(cleared, dropped)],
  };
}

/** The base version's verdicts, after it has been given those that cost nothing. */
export async function scoresOf(scope: Scope, base: Version, ids: number[]) {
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
  { rows, subjects }: Awaited<ReturnType<typeof readableLabels>>,
  signal?: AbortSignal,
): Promise<TrialRow[]> {
  const scores = await scoresOf(scope, base, idsOf(rows));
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
    const { verdict, findings } = row.after;
    const change = changeOf(row.before, verdict, row.label);
    if (change) add(row, change);
    if (verdict === 'error') add(row, 'failed');
    if ((verdict === 'unsupported') === (row.label === 'unsupported')) continue;
    const tool = claimAtIssue(row.after)?.tool;
    if (verdict === 'unsupported') add(row, 'false_alarm', findings[0]?.reason, tool);
    else add(row, 'missed', row.reason ?? undefined, tool);
  }
  const rank = ({ kind }: CaseGroup) => ['broken', 'fixed', 'missed', 'false_alarm', 'failed'].indexOf(kind);
  return [...groups.values()].sort((a, b) => rank(a.group) - rank(b.group) || b.group.total - a.group.total);
}
