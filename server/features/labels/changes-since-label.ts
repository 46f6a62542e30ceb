// What is different now from when an interaction was labelled.
import { diffArrays } from 'diff';
import type { DiffLine } from '../../core/detector.js';
import type { Guideline, Question } from '../../core/guideline.js';
import type { Event, Interaction } from '../../core/interaction.js';
import { stringifyJson } from '../../core/json.js';
import { excerpt, toWords } from '../../core/text.js';
import type { Scope } from '../../platform/database/scope.js';
import { findGuideline } from '../detection/index.js';
import { findRevision, type Revision } from '../revisions/index.js';
import { selectLabels } from './queries/labels.js';

/** Only the lines that were added or removed. */
export interface Changes {
  guideline: DiffLine[];
  evidence: DiffLine[];
}

/** With more differing lines than this, the diff shows the whole text as replaced. This limits its run time. */
const MAX_EDITS = 1000;

function changed(before: string[], after: string[]): DiffLine[] {
  const parts = diffArrays(before, after, { maxEditLength: MAX_EDITS }) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  return parts
    .filter(({ added, removed }) => added || removed)
    .flatMap(({ added, value }) =>
      value.map((text): DiffLine => ({ change: added ? 'added' : 'removed', text })),
    );
}

function guidelineLines({ prompt, outcomes, reasons, asks_kind, body }: Guideline): string[] {
  return [
    `Question: ${prompt}`,
    ...Object.entries(outcomes)
      .map(([label, text]) => `${toWords(label)}: ${text}`)
      .sort(),
    ...reasons.map(({ name, text }) => `Reason ${name}: ${text}`),
    ...(asks_kind ? ['Asks for the kind of failure'] : []),
    ...body.split('\n').filter((line) => line.trim()),
  ];
}

export function diffGuidelines(before: Guideline, after: Guideline): DiffLine[] {
  return changed(guidelineLines(before), guidelineLines(after));
}

function eventLine(event: Event): string {
  const { type, at: _at, ...rest } = event;
  if (event.type === 'message')
    return `${event.role === 'assistant' ? 'Agent' : toWords(event.role)}: ${event.text}`;
  return `${toWords(type)}: ${stringifyJson(rest)}`;
}

function evidenceLines({ tenant, evidence_complete, events }: Interaction): string[] {
  return [
    ...(tenant ? [`Tenant: ${tenant}`] : []),
    ...(evidence_complete === false ? ['The record is marked as incomplete'] : []),
    ...events.map(eventLine),
  ];
}

function diffEvidence(before: Interaction, after: Interaction): DiffLine[] {
  const lines = changed(evidenceLines(before), evidenceLines(after));
  return lines.map(({ change, text }) => ({ change, text: excerpt(text, 500) }));
}

/** What changed since the interaction's last label with an id up to `upTo`. It does not reveal that label. */
export async function changesSinceLabel(
  scope: Scope,
  question: Question,
  revision: Revision,
  upTo = Infinity,
): Promise<Changes | undefined> {
  const where = { family: revision.interaction_id, questionId: question.id };
  const labels = await selectLabels(scope.db, scope.project.id, where);
  const last = labels.findLast(({ id, retracted_at }) => id <= upTo && !retracted_at);
  if (!last || revision.erased) return undefined;
  const then = last.revision_id < revision.id && (await findRevision(scope, last.revision_of, last.revision));
  // An imported label can name a version that this project has not reached.
  const version = Math.min(last.guideline_version, question.guideline.number);
  const changes = {
    guideline: diffGuidelines(await findGuideline(scope, question, version), question.guideline),
    evidence: then ? diffEvidence(then.interaction, revision.interaction) : [],
  };
  return changes.guideline.length || changes.evidence.length ? changes : undefined;
}
