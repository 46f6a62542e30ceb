import type { Version } from '../../core/detector.js';
import { explanationOf, isExplained, type Result, type Verdict } from '../../core/result.js';
import { completion } from '../../detectors/completion/index.js';
import { compileOptions, type Options } from '../../detectors/completion/options.js';
import type { Rule } from '../../detectors/engine/rule.js';
import { decidingField } from '../../detectors/evidence/deciding-field.js';
import type { Scope } from '../../platform/database/scope.js';
import { ruleOf, selectResultsOf } from '../detection/index.js';
import { readPassage } from '../evaluation/index.js';
import { selectLabelledSet, selectLabels } from '../labels/index.js';
import { findRevision } from '../revisions/index.js';
import { selectReadable } from './queries/trials.js';
import type { Case } from './trial-outcome.js';

export type Labelled = Awaited<ReturnType<typeof selectLabelledSet>>[number];

/** A label in force, with the saved version's verdict and the edit's result. */
export interface TrialRow extends Labelled {
  before: Verdict;
  after: Result;
  /** The saved version's whole result, where that is not stored. */
  earlier?: Result;
}

export const idsOf = (rows: Labelled[]) => rows.map(({ revision_id }) => revision_id);

/** The labels in force on revisions that are not erased, and those revisions as the threads take them. */
export async function readableLabels({ db }: Scope, questionId: number) {
  const labelled = await selectLabelledSet(db, questionId);
  const hashes = await selectReadable(db, idsOf(labelled));
  const rows = labelled.filter(({ revision_id }) => hashes.has(revision_id));
  const subjects = rows.map(({ revision_id, interaction }) => ({
    revisionId: revision_id,
    key: `${hashes.get(revision_id)} ${interaction}`,
  }));
  return { rows, subjects, erased: labelled.length - rows.length };
}

/** The labels that make up the one in force. */
export async function labelsOf({ db, project }: Scope, row: Labelled, interactionId: number) {
  const given = await selectLabels(db, project.id, { interactionIds: [interactionId] });
  return given.filter(({ id }) => row.label_ids.includes(id));
}

/** Only `completion` reads the fields of a result. */
const settingsOf = (rule?: Rule) =>
  rule?.kind.kind === completion.kind ? compileOptions(rule.options as Options) : undefined;

export async function describeCases(
  scope: Scope,
  base: Version,
  edit: Rule,
  reviewer: string,
  rows: TrialRow[],
): Promise<Case[]> {
  const stored = await selectResultsOf(scope.db, base.id, idsOf(rows));
  const [saved, edited] = [settingsOf(ruleOf(base)), settingsOf(edit)];
  const cases: Case[] = [];
  for (const row of rows) {
    const { interaction, revision, label, reason, before, after } = row;
    const found = await findRevision(scope, interaction, revision);
    const labels = await labelsOf(scope, row, found.interaction_id);
    const earlier = row.earlier ?? stored.get(row.revision_id);
    const dropped = before === 'unsupported' && after.verdict !== 'unsupported';
    const shownResult = (dropped && earlier) || after;
    const [finding] = shownResult.findings;
    const passage = readPassage(
      found.interaction.events,
      shownResult,
      labels.findLast(({ event }) => event !== null)?.event,
    );
    const settings = dropped ? saved : edited;
    cases.push({
      interaction,
      revision,
      label,
      reason,
      note: labels.findLast(({ note }) => note)?.note ?? null,
      authors: {
        adjudicated: labels.some(({ adjudicated }) => adjudicated),
        source: row.source,
        others: labels
          .filter((one) => one.reviewer !== reviewer || one.source === 'model')
          .map((one) => one.reviewer),
      },
      before,
      after: after.verdict,
      ...([earlier, after].some(isExplained) && {
        explanations: { before: earlier && explanationOf(earlier), after: explanationOf(after) },
      }),
      finding: finding && { ...finding, dropped },
      ...passage,
      deciding: passage.evidence.map((item) => {
        const last = 'call' in item ? item.results.at(-1) : undefined;
        return settings && last && 'call' in item
          ? decidingField(item.call, last.result, settings, passage.cited ? finding : undefined)
          : undefined;
      }),
    });
  }
  return cases;
}
