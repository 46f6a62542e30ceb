import { ConflictError, NotFoundError } from '../../core/errors.js';
import type { Question } from '../../core/guideline.js';
import type { Answer, LabelRecord } from '../../core/label.js';
import { audit } from '../../platform/audit.js';
import { lockProject } from '../../platform/database/projects.js';
import { atomically, type Scope } from '../../platform/database/scope.js';
import { listQuestions, listVersions, updateAnonymous } from '../detection/index.js';
import { withHints } from '../interactions/index.js';
import {
  changesSinceLabel,
  giveLabel,
  knownVersions,
  retractLabel,
  selectLabelledSet,
  selectLabels,
  type ShownVersions,
  type StoredLabel,
} from '../labels/index.js';
import { findRevision } from '../revisions/index.js';
import { selectDisputes, type Dispute } from './queries/disputes.js';

/** One side of a dispute. It has no name when the question's disputes are anonymous. */
export type Side = Pick<
  LabelRecord,
  'label' | 'reason' | 'note' | 'event' | 'source' | 'adjudicated' | 'guideline_version'
> & { reviewer?: string };

export function listDisputes({ db }: Scope, question: Question): Promise<Dispute[]> {
  return selectDisputes(db, question.id);
}

/** The questions that have disputes, with their number. */
export async function countDisputes(scope: Scope): Promise<{ question: string; n: number }[]> {
  const counts = [];
  for (const question of await listQuestions(scope)) {
    counts.push({ question: question.name, n: (await listDisputes(scope, question)).length });
  }
  return counts.filter(({ n }) => n > 0);
}

async function labelsAt({ db, project }: Scope, question: Question, interactionId: number) {
  const labels = await selectLabels(db, project.id, { family: interactionId, questionId: question.id });
  const [inForce] = await selectLabelledSet(db, question.id, interactionId);
  return { inForce, counted: labels.filter(({ id }) => inForce?.label_ids.includes(id)) };
}

const adjudicatedLabelOf = (counted: StoredLabel[]) => counted.find(({ adjudicated }) => adjudicated);

/**
 * The labels in force and the evidence, without any verdict. An adjudicated label is shown with the current evidence.
 */
export async function openDispute(scope: Scope, question: Question, id: string) {
  const current = await findRevision(scope, id);
  const { inForce, counted } = await labelsAt(scope, question, current.interaction_id);
  if (!inForce) throw new NotFoundError(`"${id}" has no label to adjudicate.`);
  const replaces = adjudicatedLabelOf(counted);
  const revision =
    replaces && inForce.stale ? current : await findRevision(scope, inForce.interaction, inForce.revision);
  const sides = counted
    .map(({ label, reason, note, event, source, adjudicated, guideline_version, reviewer }): Side => ({
      label,
      reason,
      note,
      event,
      source,
      adjudicated,
      guideline_version,
      ...(!question.anonymous && { reviewer }),
    }))
    // Sorted by content, because the order in time could reveal who gave each label.
    .sort((a, b) => `${a.label} ${a.reason} ${a.note}`.localeCompare(`${b.label} ${b.reason} ${b.note}`));
  return {
    ...withHints(revision.document, await listVersions(scope)),
    revision,
    key: current.interaction_id,
    sides,
    /** The id of the adjudicated label that a new one would replace. */
    replaces: replaces?.id,
    changes: await changesSinceLabel(scope, question, revision, Math.max(...inForce.label_ids)),
  };
}

export type OpenDispute = Awaited<ReturnType<typeof openDispute>>;

/** Returns the new adjudicated label's id. `replaces` is the id of the one that the page showed, if any. */
export function adjudicate(
  outer: Scope,
  reviewer: string,
  {
    question,
    id,
    revision: number,
    replaces,
  }: { question: Question; id: string; revision: number; replaces?: number },
  answer: Answer,
  shown: ShownVersions,
): Promise<number> {
  return atomically(outer, async (scope) => {
    await lockProject(scope.db, scope.project.id, 'labels');
    const revision = await findRevision(scope, id, number);
    const { counted } = await labelsAt(scope, question, revision.interaction_id);
    const current = adjudicatedLabelOf(counted);
    if (current && current.id !== replaces && current.reviewer !== reviewer) {
      throw new ConflictError('Somebody else has adjudicated this in the meantime. Skip to go on.');
    }
    const labelId = await giveLabel(scope, revision, answer, {
      reviewer,
      question,
      guideline: shown.guideline,
      routedBy: [],
      onScreen: await knownVersions(scope, shown.versions),
      verdictShown: false,
      adjudicated: true,
      after: current ? current.id - 1 : Infinity,
      engineer: true,
    });
    if (labelId !== current?.id) {
      const sides = counted.map((label) => `${label.reviewer}: ${label.label}`).join(', ');
      await audit(scope, 'adjudicated', `${revision.external_id} as ${answer.label} (${sides})`);
    }
    return labelId;
  });
}

/** Undoes the reviewer's own adjudicated label, and returns the interaction's id. */
export function retractAdjudication(outer: Scope, reviewer: string, labelId: number): Promise<string> {
  return atomically(outer, async (scope) => {
    const { interaction, retracted_at } = await retractLabel(scope, reviewer, labelId);
    if (!retracted_at) await audit(scope, 'took back the adjudication of', interaction);
    return interaction;
  });
}

export function setAnonymous(outer: Scope, question: Question, anonymous: boolean): Promise<void> {
  return atomically(outer, async (scope) => {
    if (anonymous === question.anonymous) return;
    await updateAnonymous(scope.db, question.id, anonymous);
    await audit(
      scope,
      anonymous ? 'hid the names in disputes of' : 'showed the names in disputes of',
      question.name,
    );
  });
}
