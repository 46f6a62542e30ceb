import { pairCalls } from '../../core/calls.js';
import type { Version } from '../../core/detector.js';
import type { Event } from '../../core/interaction.js';
import type { LabelValue } from '../../core/label.js';
import type { Claim, Result, Verdict } from '../../core/result.js';
import type { Case } from './trial-outcome.js';
import type { selectLabelledSet } from '../labels/queries/in-force.js';
import { selectLabels } from '../labels/queries/labels.js';
import { selectResultsOf } from '../detection/queries/results.js';
import { findRevision } from '../revisions/revisions.js';
import type { Scope } from '../../platform/database/scope.js';

const MAX_CITED = 6;
const MAX_NEARBY = 3;

type Detail = Pick<Result, 'findings' | 'claims'>;
type Labelled = Awaited<ReturnType<typeof selectLabelledSet>>[number];

/** A label in force, with the saved version's verdict and the draft's result. */
export type Tried = Labelled & { label: LabelValue; before: Verdict; after: Result };

/** The claim that the first finding is about, else the last one. */
export function claimAtIssue({ findings: [finding], claims }: Detail): Claim | undefined {
  return (
    claims.find(({ event, quote }) => event === finding?.event && quote === finding.quote) ?? claims.at(-1)
  );
}

export async function describeCases(
  scope: Scope,
  base: Version,
  reviewer: string,
  rows: Tried[],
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
    const speaking = (dropped && earlier.get(row.revision_id)) || after;
    const [finding] = speaking.findings;
    cases.push({
      interaction,
      revision,
      label,
      reason,
      note: labels.findLast(({ note }) => note)?.note ?? null,
      standing: {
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
        speaking,
        labels.findLast(({ event }) => event !== null)?.event,
      ),
    });
  }
  return cases;
}

/** The words in question and what bears on them. `marked` is the event that a reviewer found at fault. */
export function readPassage(
  events: Event[],
  result: Detail,
  marked?: number | null,
): Pick<Case, 'words' | 'evidence' | 'cited'> {
  const spoken = (index: number) => {
    const event = events[index];
    return event?.type === 'message' && event.role === 'assistant' ? event.text : '';
  };
  const [finding] = result.findings;
  const pointed = !finding && spoken(marked ?? -1) ? (marked as number) : undefined;
  const claim =
    pointed === undefined ? claimAtIssue(result) : result.claims.find(({ event }) => event === pointed);
  // A claim that nobody has pointed at is likeliest in the longest thing said since the last tool answered.
  const last = events.findLastIndex((_, index) => spoken(index));
  const since = events.findLastIndex(({ type }, index) => type === 'tool_result' && index < last);
  const likeliest = events.reduce(
    (best, _, index) => (index > since && spoken(index).length > spoken(best).length ? index : best),
    last,
  );
  const at = claim?.event ?? pointed ?? likeliest;
  const quote = claim?.quote || spoken(at);

  const { calls } = pairCalls(events);
  const withResults = (index: number) =>
    calls.find((call) => [call, ...call.results].some((part) => part.index === index)) ?? events[index] ?? [];
  const cited = [...new Set(finding?.evidence.slice(0, MAX_CITED * 2).flatMap(withResults))];
  const before = calls.filter(({ index }) => at === -1 || index <= at);
  const ofTool = before.filter(({ call }) => call.name === claim?.tool);
  return {
    words: quote ? { quote, isClaim: Boolean(claim?.quote) } : undefined,
    evidence: cited.length ? cited.slice(0, MAX_CITED) : (ofTool.length ? ofTool : before).slice(-MAX_NEARBY),
    cited: cited.length > 0,
  };
}
