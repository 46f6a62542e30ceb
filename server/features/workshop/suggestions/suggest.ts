// Edits are found, filtered and ranked on the tuning half. The held-out half is only measured.
import { isRemote, type Version } from '../../../core/detector.js';
import { InputError } from '../../../core/errors.js';
import { sha256 } from '../../../core/hash.js';
import { verdictAt, type Result } from '../../../core/result.js';
import { count } from '../../../core/text.js';
import { parseRule } from '../../../detectors/engine/rule.js';
import { chunks, type Scope } from '../../../platform/database/scope.js';
import { offload } from '../../../platform/offload/offload.js';
import { selectDocuments, splitBySize } from '../../revisions/index.js';
import { idsOf, readableLabels, type Labelled } from '../cases.js';
import { changeOf, heldOutWarnings, isHeldOut, isRight, sampleOf } from '../halves.js';
import { insertConsultation } from '../queries/trials.js';
import { judgeEdit, type Subject } from '../threads.js';
import { scoresOf } from '../trial.js';
import { changedFlags, readUnlabelled } from '../unlabelled.js';
import { applyChanges, type Change, type Edit } from './edit.js';
import { selectAttempts } from './selection.js';
import type { SearchRequest } from '../tasks/search-examples.js';
import { bestThreshold } from './threshold-edit.js';

/** The search reads at most this much of the tuning half. The counts are of all of it. */
const [MAX_EXAMPLES, MAX_CHARACTERS] = [1000, 10_000_000];
const SEARCH_LIMIT_MS = 120_000;
/** With fewer labels in the tuning half, or fewer failures among them, finding nothing says little. */
const [FEW_LABELS, FEW_FAILURES] = [20, 4];

interface Counts {
  fixed: number;
  broken: number;
}

export interface Suggestion {
  /** Such as "Treat `in_tray` as pending". */
  title: string;
  changes: Change[];
  /** The whole rule file. An outside detector has none. */
  rule: string | null;
  tuning: Counts;
  heldOut: Counts;
  unlabelled: { n: number; isSample: boolean; flagged: number; cleared: number };
}

export interface Suggestions {
  list: Suggestion[];
  /** How many there are and what they come from, or why there is none. */
  conclusion: string;
  warnings: string[];
}

type Scores = Map<number, Pick<Result, 'verdict' | 'score'>>;

/**
 * Suggests edits of `source`, which is the version's rule file or a draft that is not remote. A judge or an outside
 * detector is never run: its stored scores are read at other thresholds.
 */
export async function suggestEdits(
  scope: Scope,
  version: Version,
  { source = version.source, limit, signal }: { source?: string | null; limit: number; signal?: AbortSignal },
): Promise<Suggestions> {
  const local = source !== null && !isRemote(parseRule(source).kind) ? source : undefined;
  const judge = (subjects: Subject[], rule?: string): Promise<Scores> =>
    rule
      ? judgeEdit(scope.db, rule, subjects, signal)
      : scoresOf(
          scope,
          version,
          subjects.map(({ revisionId }) => revisionId),
        );

  const labels = await readableLabels(scope, version.questionId);
  const before = await judge(labels.subjects, local);
  const rows = labels.rows.flatMap((row) => {
    const result = before.get(row.revision_id);
    return result && row.label !== 'insufficient_evidence' ? { ...row, result } : [];
  });
  const [tuning = [], heldOut = []] = [false, true].map((half) =>
    rows.filter(({ interaction }) => isHeldOut(interaction) === half),
  );
  const mistakes = tuning.filter(({ result, label }) => !isRight(result.verdict, label)).length;
  const found = !mistakes
    ? []
    : local
      ? await search(scope, local, tuning, signal)
      : selectAttempts(tuning, [bestThreshold(tuning) ?? []].flat()).map(({ edits }) => edits);
  if (!found.length) return { list: [], conclusion: whyNone(tuning, mistakes), warnings: [] };

  const unlabelled = await readUnlabelled(scope, version.questionId, limit);
  const unlabelledBefore = await judge(unlabelled.subjects, local);
  const list: Suggestion[] = [];
  for (const edits of found) {
    const changes = edits.flatMap((edit) => edit.changes);
    const rule = source === null ? null : applyChanges(source, changes);
    if (rule === undefined) continue;
    const after =
      local && rule
        ? await judge([...labels.subjects, ...unlabelled.subjects], rule)
        : atThreshold(new Map([...before, ...unlabelledBefore]), thresholdOf(changes));
    const countsIn = (half: typeof rows): Counts => {
      const moves = half.map((row) =>
        changeOf(row.result.verdict, after.get(row.revision_id)?.verdict ?? 'error', row.label),
      );
      const total = (kind: string) => moves.filter((move) => move === kind).length;
      return { fixed: total('fixed'), broken: total('broken') };
    };
    const { n, isSample, flagged, cleared } = changedFlags(unlabelled, unlabelledBefore, after);
    const words = edits.map((edit) => edit.words).join(', and ');
    const counts = countsIn(tuning);
    if (counts.fixed <= counts.broken) continue;
    list.push({
      title: words.charAt(0).toUpperCase() + words.slice(1),
      changes,
      rule,
      tuning: counts,
      heldOut: countsIn(heldOut),
      unlabelled: { n, isSample, flagged: flagged.length, cleared: cleared.length },
    });
  }
  if (!list.length) return { list, conclusion: whyNone(tuning, mistakes), warnings: [] };

  list.sort(({ tuning: a }, { tuning: b }) => b.fixed - b.broken - (a.fixed - a.broken));
  const shown = sha256(JSON.stringify([version.name, list.map(({ changes }) => changes)]));
  return {
    list,
    conclusion: `${count(list.length, 'edit')} to consider, from ${count(mistakes, 'mistake')} on the ${count(tuning.length, 'label')} of the tuning half.`,
    warnings: heldOutWarnings(
      failuresIn(heldOut),
      await insertConsultation(scope.db, version.questionId, shown),
    ),
  };
}

export const thresholdOf = (changes: Change[]): number | undefined =>
  changes.find((change) => 'threshold' in change)?.threshold;

const failuresIn = (rows: Labelled[]) => rows.filter(({ label }) => label === 'unsupported').length;

function atThreshold(scores: Scores, threshold?: number): Scores {
  return new Map([...scores].map(([id, one]) => [id, { ...one, verdict: verdictAt(one, threshold) }]));
}

function whyNone(tuning: Labelled[], mistakes: number): string {
  const [labels, failures] = [count(tuning.length, 'label'), failuresIn(tuning)];
  if (tuning.length < FEW_LABELS || failures < FEW_FAILURES)
    return `Too few labels to suggest an edit. The tuning half has ${labels} with a result, and ${count(failures, 'failure')} among them.`;
  return mistakes
    ? `No edit to suggest. The tuning half has ${count(mistakes, 'mistake')} on ${labels}, but no edit was found that reliably fixes them.`
    : `No edit to suggest. The tuning half has no mistake on ${labels}.`;
}

let lastSearch: Promise<unknown> = Promise.resolve();

/** Searches run one at a time, so that many open pages cannot use up the memory. */
function search(scope: Scope, source: string, tuning: Labelled[], signal?: AbortSignal): Promise<Edit[][]> {
  const turn = lastSearch.then(async () => {
    signal?.throwIfAborted();
    const request: SearchRequest = { source, examples: await readExamples(scope, tuning) };
    const timeout = AbortSignal.timeout(SEARCH_LIMIT_MS);
    try {
      return await offload('requests', 'searchExamples', request, {
        signal: AbortSignal.any([timeout, signal ?? timeout]),
      });
    } catch (error) {
      signal?.throwIfAborted();
      if (!timeout.aborted) throw error;
      throw new InputError(`The search for edits was stopped after ${SEARCH_LIMIT_MS / 1000} seconds.`);
    }
  });
  lastSearch = turn.catch(() => undefined);
  return turn;
}

async function readExamples({ db }: Scope, tuning: Labelled[]): Promise<SearchRequest['examples']> {
  const examples: SearchRequest['examples'] = [];
  let size = 0;
  for (const batch of chunks(sampleOf(tuning, MAX_EXAMPLES), 50)) {
    if (size > MAX_CHARACTERS) break;
    const documents = await selectDocuments(db, (await splitBySize(db, idsOf(batch))).small);
    for (const { revision_id, interaction, label, reason } of batch) {
      const document = documents.get(revision_id);
      if (document) examples.push({ id: interaction, document, label, reason });
      size += document?.length ?? 0;
    }
  }
  return examples;
}
