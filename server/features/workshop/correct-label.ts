import type { Version } from '../../core/detector.js';
import type { Answer } from '../../core/label.js';
import { versionName } from '../../core/names.js';
import type { Scope } from '../../platform/database/scope.js';
import { labelInteraction, selectLabelledSet } from '../labels/index.js';
import { findRevision } from '../revisions/index.js';
import type { Correction } from './trial-outcome.js';

/**
 * Gives a label while the verdicts of `base` and its edit are in view, and returns the effect on the label in force.
 */
export async function correctLabel(
  scope: Scope,
  reviewer: string,
  base: Version,
  {
    interaction,
    revision,
    guideline,
    ...answer
  }: Answer & { interaction: string; revision: number; guideline: number },
): Promise<Correction> {
  const target = { id: interaction, revision, question: base.question };
  const shown = { guideline, versions: [versionName(base)] };
  const id = await labelInteraction(scope, reviewer, target, answer, shown);
  const { interaction_id } = await findRevision(scope, interaction, revision);
  const [inForce] = await selectLabelledSet(scope.db, base.questionId, interaction_id);
  const outcome = !inForce?.label_ids.includes(id) ? 'outranked' : inForce.disputed ? 'disputed' : 'in_force';
  return { id, interaction, given: answer.label, outcome };
}
