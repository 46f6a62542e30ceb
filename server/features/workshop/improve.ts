// Improve from mistakes. Every step rests on stored replies, so each request starts over and goes one round further.
import { InputError } from '../../core/errors.js';
import type { Result } from '../../core/result.js';
import { parseRule } from '../../detectors/engine/rule.js';
import type { RemoteRule, Request } from '../../detectors/remote/judge.js';
import type { LlmOptions } from '../../detectors/remote/kinds.js';
import { readRevision, revisionRequest, type Mistake } from '../../detectors/remote/revise.js';
import type { Scope } from '../../platform/database/scope.js';
import {
  Buyer,
  diffRules,
  findQuestion,
  fromStore,
  frozenRule,
  judgeFor,
  settles,
  selectScores,
  Unanswered,
  withPrompt,
  type RemoteJudge,
} from '../detection/index.js';
import { findRevision } from '../revisions/index.js';
import { idsOf, labelsOf, readableLabels, type Labelled } from './cases.js';
import { changeOf, isHeldOut, isRight, sampleOf } from './halves.js';
import { answersOf, type Asking } from './judge-trial.js';
import { insertConsultation } from './queries/trials.js';
import { tally, type Calls, type Improvement } from './trial-outcome.js';

/** How many mistakes the model is shown. */
const MAX_MISTAKES = 12;

async function prepare(scope: Scope, source: string, size: number) {
  const rule = (await frozenRule(scope, parseRule(source))) as RemoteRule;
  if (!('model' in rule.options))
    throw new InputError('Only a rule of the kind "llm" has a prompt to improve.');
  const question = await findQuestion(scope, rule.question);
  const { rows } = await readableLabels(scope, question.id);
  const half = (heldOut: boolean) =>
    sampleOf(
      rows.filter(({ interaction }) => isHeldOut(interaction) === heldOut),
      size,
    );
  return {
    question,
    judge: await judgeFor(scope, rule),
    options: rule.options,
    tuning: half(false),
    heldOut: half(true),
  };
}

/** The most that Improve would still need: both halves with this prompt, one proposal, and the held-out half with that. */
export async function estimateImprovement(scope: Scope, source: string, size: number): Promise<Calls> {
  const { judge, tuning, heldOut } = await prepare(scope, source, size);
  const now = (await answersOf(scope, [judge], idsOf([...tuning, ...heldOut]))).calls;
  const other = {
    ...judge,
    rule: parseRule(
      withPrompt(judge.rule.source, `${(judge.rule.options as LlmOptions).prompt} …`),
    ) as RemoteRule,
  };
  const then = (await answersOf(scope, [other], idsOf(heldOut))).calls;
  // The proposal reads about as much as one call for each of its mistakes.
  const cost = then.cost && then.cost * (1 + MAX_MISTAKES / then.needed) + (now.cost ?? 0);
  return { state: 'open', needed: now.needed + then.needed + 1, of: now.of + then.of + 1, cost };
}

export async function improve(
  scope: Scope,
  source: string,
  size: number,
  asking?: Asking,
): Promise<Improvement> {
  const { question, judge, options, tuning, heldOut } = await prepare(scope, source, size);
  if (!tuning.length || !heldOut.length)
    throw new InputError(
      'Improve needs labels in both halves, one to learn from and one to measure on. Label more interactions.',
    );

  const tuned = await answersOf(scope, [judge], idsOf(tuning), asking);
  if (tuned.calls.state !== 'done') return { step: 'tuning', calls: tuned.calls };
  const mistakes = await mistakesOf(scope, judge, tuning, tuned.results[0] as Map<number, Result>);
  if (!mistakes.length)
    throw new InputError(
      'The judge makes no mistake on the tuning half, so there is nothing to learn from. Try a larger sample, or label more.',
    );
  const revised = await propose(scope, options, mistakes, asking);
  if ('needed' in revised) return { step: 'proposal', calls: revised };

  const proposed = parseRule(withPrompt(judge.rule.source, revised.prompt)) as RemoteRule;
  const { results, calls } = await answersOf(
    scope,
    [judge, { ...judge, rule: proposed }],
    idsOf(heldOut),
    asking,
  );
  if (calls.state !== 'done') return { step: 'held_out', calls };
  const rows = heldOut.flatMap(({ revision_id, label }) => {
    const [before, after] = results.map((own) => own.get(revision_id)?.verdict);
    return before && after ? [{ label, before, after }] : [];
  });
  const changed = (kind: string) =>
    rows.filter(({ label, before, after }) => changeOf(before, after, label) === kind).length;
  return {
    step: 'done',
    source: proposed.source,
    summary: revised.summary,
    diff: diffRules(judge.rule.source, proposed.source) ?? [],
    mistakes: mistakes.length,
    n: rows.length,
    before: tally(rows, ({ before }) => before),
    after: tally(rows, ({ after }) => after),
    fixed: changed('fixed'),
    broken: changed('broken'),
    consulted: await insertConsultation(scope.db, question.id, proposed.hash),
  };
}

/** The judge's own mistakes, those with a reviewer's note first. What `only_if` settles, no prompt can change. */
async function mistakesOf(scope: Scope, judge: RemoteJudge, rows: Labelled[], results: Map<number, Result>) {
  const first = judge.gate && (await selectScores(scope.db, judge.gate.id, idsOf(rows)));
  const found = [];
  for (const row of rows) {
    const [result, gated] = [results.get(row.revision_id), first?.get(row.revision_id)];
    if (!result || result.verdict === 'error' || isRight(result.verdict, row.label)) continue;
    if (gated && settles(judge, gated)) continue;
    const revision = await findRevision(scope, row.interaction, row.revision);
    const note =
      (await labelsOf(scope, row, revision.interaction_id)).findLast((one) => one.note)?.note ?? null;
    found.push({
      revisionId: row.revision_id,
      interaction: revision.interaction,
      result,
      label: row.label,
      reason: row.reason,
      note,
    });
  }
  return found.sort((a, b) => Number(Boolean(b.note)) - Number(Boolean(a.note))).slice(0, MAX_MISTAKES);
}

/** The revised prompt, or the call that it still needs. After a bad reply it asks again with fewer mistakes. */
async function propose(
  scope: Scope,
  options: LlmOptions,
  mistakes: (Mistake & { revisionId: number })[],
  asking?: Asking,
) {
  const buyer = new Buyer(scope, options, asking);
  const ask = asking ? buyer.askAbout(mistakes.map(({ revisionId }) => revisionId)) : fromStore(scope);
  const unusable: Request[] = [];
  try {
    for (let shown = mistakes.length; shown > 0; shown = Math.floor(shown / 2)) {
      const room = Math.floor((options.max_input_tokens * shown) / mistakes.length);
      const request = revisionRequest({ ...options, max_input_tokens: room }, mistakes.slice(0, shown));
      const reply = await ask(request);
      const revised = reply.problem ? undefined : readRevision(reply.text);
      if (revised) return revised;
      if (reply.problem !== 'too_long' && unusable.push(request) === 2) break;
    }
  } catch (error) {
    if (error instanceof Unanswered)
      return {
        state: buyer.problem ? 'failed' : 'open',
        needed: 1,
        of: 1,
        problem: buyer.problem,
      } satisfies Calls;
    throw error;
  }
  for (const request of unusable) await buyer.forget(request);
  throw new InputError(
    'The model did not answer with a revised prompt. Press Improve to ask again, or try another model.',
  );
}
