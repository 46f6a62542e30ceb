import type { Version } from '../../model/detector.js';
import type { Answer } from '../../model/label.js';
import { versionName } from '../../model/names.js';
import type { Correction } from '../../model/trial.js';
import { selectLabelledSet } from '../../store/in-force.js';
import { findRevision } from '../interactions.js';
import { labelInteraction } from '../review.js';
import type { Scope } from '../scope.js';

/** Gives a label with the verdicts of `base` and its draft in view, and tells what that leaves in force. */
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
