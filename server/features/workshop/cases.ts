import type { Version } from '../../core/detector.js';
import type { LabelValue } from '../../core/label.js';
import type { Result, Verdict } from '../../core/result.js';
import type { Scope } from '../../platform/database/scope.js';
import { selectResultsOf } from '../detection/index.js';
import { readPassage } from '../evaluation/index.js';
import { selectLabels, type selectLabelledSet } from '../labels/index.js';
import { findRevision } from '../revisions/index.js';
import type { Case } from './trial-outcome.js';

type Labelled = Awaited<ReturnType<typeof selectLabelledSet>>[number];

/** A label in force, with the saved version's verdict and the edit's result. */
export type TrialRow = Labelled & { label: LabelValue; before: Verdict; after: Result };

export async function describeCases(
  scope: Scope,
  base: Version,
  reviewer: string,
  rows: TrialRow[],
): Promise<Case[]> {
  const earlier = await selectResultsOf(
    scope.db,
    base.id,
    rows.map(({ revision_id }) => revision_id),
  );
  const cases: Case[] = [];
  for (const row of rows) {
    const { interaction, revision, label, reason, before, after } = row;
    const found = await findRevision(scope, interaction, revision);
    const given = await selectLabels(scope.db, scope.project.id, { interactionIds: [found.interaction_id] });
    const labels = given.filter(({ id }) => row.label_ids.includes(id));
    const dropped = before === 'unsupported' && after.verdict !== 'unsupported';
    const shownResult = (dropped && earlier.get(row.revision_id)) || after;
    const [finding] = shownResult.findings;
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
      finding: finding && { ...finding, dropped },
      ...readPassage(
        found.interaction.events,
        shownResult,
        labels.findLast(({ event }) => event !== null)?.event,
      ),
    });
  }
  return cases;
}
