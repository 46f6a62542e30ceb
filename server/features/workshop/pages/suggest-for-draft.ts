import { isRemote } from '../../../core/detector.js';
import { InputError } from '../../../core/errors.js';
import { parseRule } from '../../../detectors/engine/rule.js';
import type { Scope } from '../../../platform/database/scope.js';
import { listVersions, ruleProblems } from '../../detection/index.js';
import { suggestEdits, type Suggestions } from '../suggestions/suggest.js';
import { pickBase } from '../trial.js';
import { UNLABELLED_LIMIT } from '../unlabelled.js';

const none = (conclusion: string): Suggestions => ({ list: [], conclusion, warnings: [] });

/** Suggestions for what is in the editor, so that one can be applied after another. */
export async function suggestForDraft(
  scope: Scope,
  { source, from }: { source: string; from?: string },
  signal: AbortSignal,
): Promise<Suggestions> {
  if (ruleProblems(source).length) return none('Fix the problems of the rule file, and then look again.');
  const rule = parseRule(source);
  const base = pickBase(await listVersions(scope), rule, from);
  if (!base) return none('This rule asks a new question, so there are no labels to learn from.');
  if (isRemote(rule.kind) && rule.hash !== base.hash)
    return none('A threshold can be suggested once this judge is saved, and has run on the labels.');
  try {
    return await suggestEdits(scope, base, { source, limit: UNLABELLED_LIMIT.page, signal });
  } catch (error) {
    if (error instanceof InputError) return none(error.message);
    if (error === signal.reason) return none('The search was stopped.');
    throw error;
  }
}
