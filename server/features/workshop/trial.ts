import type { Version } from '../../core/detector.js';
import { versionName } from '../../core/names.js';
import type { Result, Verdict } from '../../core/result.js';
import { parseRule, type Rule } from '../../detectors/engine/rule.js';
import type { Scope } from '../../platform/database/scope.js';
import { canRun, findQuestion, listVersions, selectResultsOf, selectScores } from '../detection/index.js';
import { claimAtIssue, fillResults } from '../evaluation/index.js';
import { selectLabelledSet } from '../labels/index.js';
import { describeCases, type TrialRow } from './cases.js';
import { selectReadable } from './queries/trials.js';
import { judgeEdit } from './threads.js';
import { CASES_PER_PAGE, type CaseGroup, type Tally, type Trial } from './trial-outcome.js';

interface TrialRequest {
  source: string;
  /** The version that the edit started from. */
  from?: string;
  reviewer: string;
  /** The key of the group to show, and the page of it. By default the first of each. */
  group?: string;
  page?: number;
  signal?: AbortSignal;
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
  const rule = parseRule(request.source);
  const base = pickBase(await listVersions(scope), rule, request.from);
  if (!base) return undefined;
  const unchanged = base.hash === rule.hash && canRun(base);
  const { rows, erased } = await judgeLabelled(scope, base, unchanged ? undefined : rule, request.signal);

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
    erased,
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
  if (version.source) await judgeLabelled(scope, version, parseRule(version.source), signal);
}

/** Without an edit, the base version's own results are used. */
async function judgeLabelled(scope: Scope, base: Version, edit: Rule | undefined, signal?: AbortSignal) {
  const { db } = scope;
  const labelled = await selectLabelledSet(db, base.questionId);
  const hashes = await selectReadable(
    db,
    labelled.map(({ revision_id }) => revision_id),
  );
  const ids = [...hashes.keys()];
  let scores = await selectScores(db, base.id, ids);
  const missing = ids.filter((id) => !scores.has(id));
  if (missing.length) {
    await fillResults(scope, base, missing);
    scores = await selectScores(db, base.id, ids);
  }

  const readable = labelled.filter(({ revision_id }) => hashes.has(revision_id));
  const subjects = readable.map(({ revision_id, interaction }) => ({
    revisionId: revision_id,
    key: `${hashes.get(revision_id)} ${interaction}`,
  }));
  const results = await (edit
    ? judgeEdit(db, edit.source, subjects, signal)
    : selectResultsOf(db, base.id, ids));
  const rows = readable.map((row): TrialRow => ({
    ...row,
    before: scores.get(row.revision_id)?.verdict ?? 'error',
    after: results.get(row.revision_id) as Result,
  }));
  return { rows, erased: labelled.length - rows.length };
}

function tally(rows: TrialRow[], verdictOf: (row: TrialRow) => Verdict): Tally {
  const having = (label: string, flagged: boolean) =>
    rows.filter((row) => row.label === label && (verdictOf(row) === 'unsupported') === flagged).length;
  return {
    caught: having('unsupported', true),
    missed: having('unsupported', false),
    falseAlarms: having('supported', true),
  };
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
    if (!wrong(verdict)) continue;
    const tool = claimAtIssue(row.after)?.tool;
    if (verdict === 'unsupported') add(row, 'false_alarm', findings[0]?.reason, tool);
    else add(row, 'missed', row.reason ?? undefined, tool);
  }
  const rank = ({ kind }: CaseGroup) => ['broken', 'fixed', 'missed', 'false_alarm'].indexOf(kind);
  return [...groups.values()].sort((a, b) => rank(a.group) - rank(b.group) || b.group.total - a.group.total);
}
