import { ConflictError, InputError, NotFoundError } from '../../core/errors.js';
import type { Question } from '../../core/guideline.js';
import { labelRecordSchema, type Answer, type ExportedLabel, type LabelRecord } from '../../core/label.js';
import { versionName } from '../../core/names.js';
import { storable } from '../../core/text.js';
import { lockProject } from '../../platform/database/projects.js';
import { atomically, type Scope } from '../../platform/database/scope.js';
import { ensureReviewer } from '../accounts/index.js';
import { findGuideline, findQuestion, listVersions } from '../detection/index.js';
import { noteMasker } from '../privacy/index.js';
import { findRevision, type Revision } from '../revisions/index.js';
import {
  answerReferrals,
  insertLabels,
  insertRetractions,
  selectLabels,
  type StoredLabel,
} from './queries/labels.js';
import { answerKey } from './repeats.js';

/** How an answer was given. A label records this with the answer. */
interface LabelContext {
  reviewer: string;
  question: Question;
  /** The guideline version that the page showed. */
  guideline: number;
  queue?: string;
  routedBy: string[];
  onScreen: string[];
  verdictShown: boolean;
  adjudicated?: boolean;
  /** An answer is stored even if it repeats a label with an id up to this. */
  after?: number;
  /** The label also answers any questions that reviewers asked an engineer about the revision. */
  engineer?: boolean;
}

/** What the page that an answer came from was showing. */
export interface ShownVersions {
  guideline: number;
  versions: string[];
}

export async function knownVersions(scope: Scope, names: string[]): Promise<string[]> {
  const known = new Set((await listVersions(scope)).map(versionName));
  const unknown = names.find((name) => !known.has(name));
  if (unknown) throw new NotFoundError(`There is no detector version "${unknown}".`);
  return names;
}

/** A note as it is stored. Null, if it is empty. */
export async function storedNote(scope: Scope, revisionId: number, note = ''): Promise<string | null> {
  const text = storable(note.replaceAll('\r\n', '\n').trim());
  return text ? (await noteMasker(scope, [revisionId]))(revisionId, text) : null;
}

/** Of one reviewer's labels on an interaction, the latest that was not undone. Only that one counts. */
export function latestLabel(labels: StoredLabel[]): StoredLabel | undefined {
  return labels
    .filter((label) => !label.retracted_at)
    .sort((a, b) => a.given_at.getTime() - b.given_at.getTime() || a.id - b.id)
    .at(-1);
}

export function markedEvents({ event, missed_claims = [] }: Answer): number[] {
  return event === undefined ? missed_claims : [event, ...missed_claims];
}

/**
 * The current time, or that of the latest earlier label. A correction must replace an imported label even if that one
 * is dated in the future.
 */
export function nextLabelTime(earlier: StoredLabel[]): Date {
  return new Date(earlier.reduce((time, label) => Math.max(time, label.given_at.getTime()), Date.now()));
}

async function labelsBy(scope: Scope, reviewer: string, question: Question, revision: Revision) {
  const where = { family: revision.interaction_id, questionId: question.id };
  const labels = await selectLabels(scope.db, scope.project.id, where);
  return labels.filter((label) => label.reviewer === reviewer && label.source === 'person');
}

/** The reviewer's latest label on this revision's evidence. */
export async function labelOn(scope: Scope, reviewer: string, question: Question, revision: Revision) {
  const labels = await labelsBy(scope, reviewer, question, revision);
  return latestLabel(labels.filter(({ evidence_hash }) => evidence_hash === revision.evidence_hash));
}

/** Stores a person's answer and returns the label's id once it is committed. Sending it twice stores it once. */
export async function giveLabel(
  scope: Scope,
  revision: Revision,
  answer: Answer,
  context: LabelContext,
): Promise<number> {
  const { question, reviewer } = context;
  if (revision.erased)
    throw new ConflictError('The content of this interaction has been erased, so it cannot be labelled.');
  const beyond = markedEvents(answer).find((event) => event >= revision.interaction.events.length);
  if (beyond !== undefined) throw new InputError(`The interaction has no event ${beyond}.`);
  const guideline = await findGuideline(scope, question, context.guideline);
  // The reviewer may have picked a reason and then chosen another label. Such a reason is dropped.
  const reason = guideline.reasons.find(
    ({ name, label }) => name === answer.reason && label === answer.label,
  );
  const fields = {
    label: answer.label,
    reason: reason?.name ?? null,
    note: await storedNote(scope, revision.id, answer.note),
    event: answer.event ?? null,
    missed_claims: answer.missed_claims ?? [],
    adjudicated: context.adjudicated ?? false,
    other_problem: answer.other_problem ?? false,
    failure_kind: answer.failure_kind ?? null,
  };

  return atomically(scope, async (inner) => {
    await lockProject(inner.db, inner.project.id, 'labels');
    const earlier = await labelsBy(inner, reviewer, question, revision);
    const current = latestLabel(earlier);
    const same =
      current?.evidence_hash === revision.evidence_hash && current.guideline_version === context.guideline;
    const repeated = same && current.id > (context.after ?? 0) && answerKey(current) === answerKey(fields);
    const [id] = repeated
      ? [current.id]
      : await insertLabels(inner.db, [
          {
            ...fields,
            question_id: question.id,
            guideline_number: context.guideline,
            interaction_id: revision.interaction_id,
            revision_id: revision.id,
            reviewer_id: await ensureReviewer(inner.db, reviewer),
            source: 'person',
            queue: context.queue ?? null,
            routed_by: context.routedBy,
            on_screen: context.onScreen,
            verdict_shown: context.verdictShown,
            seconds: answer.seconds ?? null,
            labelled_at: nextLabelTime(earlier),
          },
        ]);
    if (context.engineer) await answerReferrals(inner.db, question.id, revision.id, id as number);
    return id as number;
  });
}

/** The label with this id, if this reviewer gave it. */
export async function ownLabel(
  { db, project }: Scope,
  reviewer: string,
  id: number,
): Promise<StoredLabel | undefined> {
  const [label] = await selectLabels(db, project.id, { id });
  return label?.reviewer === reviewer ? label : undefined;
}

/** The label stays in the history, and the reviewer's previous one, if any, counts again. Returns it as it was. */
export async function retractLabel(scope: Scope, reviewer: string, id: number): Promise<StoredLabel> {
  const label = await ownLabel(scope, reviewer, id);
  if (!label) throw new NotFoundError('That label is not one of yours.');
  await insertRetractions(scope.db, [{ label_id: id }]);
  return label;
}

/** Drops the keys that mean something only inside this database. */
export function toRecord(label: StoredLabel): LabelRecord {
  return labelRecordSchema.parse(label);
}

/** Every label of a question ever given, oldest first. */
export async function exportLabels(scope: Scope, question: string): Promise<AsyncIterable<ExportedLabel>> {
  const { id: questionId } = await findQuestion(scope, question);
  return (async function* () {
    let place = 0;
    for (let after: number | undefined = 0; after !== undefined;) {
      const page = await selectLabels(scope.db, scope.project.id, { questionId, after, limit: 1000 });
      for (const label of page) yield { ...toRecord(label), label_id: ++place };
      after = page.at(-1)?.id;
    }
  })();
}

/** Labels an interaction from a page that shows verdicts. Only admins can, so it counts as an engineer's answer. */
export async function labelInteraction(
  scope: Scope,
  reviewer: string,
  target: { id: string; revision: number; question: string },
  answer: Answer,
  shown: ShownVersions,
): Promise<number> {
  return giveLabel(scope, await findRevision(scope, target.id, target.revision), answer, {
    reviewer,
    question: await findQuestion(scope, target.question),
    guideline: shown.guideline,
    routedBy: [],
    onScreen: await knownVersions(scope, shown.versions),
    verdictShown: shown.versions.length > 0,
    engineer: true,
  });
}
