// Masks stored conversations in place, with everything that was written about them.
import { readDocument, type Interaction } from '../../core/interaction.js';
import { stringifyJson } from '../../core/json.js';
import type { Result } from '../../core/result.js';
import { renewSignatures } from '../../detectors/engine/signatures.js';
import type { Masker } from '../../importers/masking/masker.js';
import { tokensIn } from '../../importers/masking/replace.js';
import { maskSpanOrLogs, readStoredSpan, writeStoredSpan } from '../../importers/otlp/stored-span.js';
import type { Scope } from '../../platform/database/scope.js';
import { deleteReplies, handleKey } from '../detection/index.js';
import { toNewRevision } from '../revisions/index.js';
import { maskInteraction, maskReceipt, type Masker as ProjectMasker } from './masking.js';
import {
  rewriteSpans,
  selectFamilyDocuments,
  selectJoinedReceipts,
  selectTraceIds,
  selectWithPrevious,
  updateDocuments,
} from './queries/conversations.js';
import { allowRewriting, rewriteTexts, type Place } from './queries/rewriting.js';
import { noteMaskedIds } from './waiting-receipts.js';

const NOTES: Place[] = [
  ['labels', 'note', 'revision_id'],
  ['labels', 'reason', 'revision_id'],
  ['exclusions', 'note', 'revision_id'],
  ['referrals', 'note', 'revision_id'],
];

interface StoredRevision {
  id: number;
  interaction_id: number;
  external_id: string;
  interaction: Interaction;
  /** Knows the values that any revision of the conversation shows to be private. */
  informed: Masker;
}

async function readFamilies({ db }: Scope, masker: Masker, heads: number[]): Promise<StoredRevision[]> {
  const families = new Map<number, Omit<StoredRevision, 'informed'>[]>();
  for (const { head, document, ...row } of await selectFamilyDocuments(db, heads)) {
    const revision = { ...row, interaction: readDocument(document) };
    if (!families.get(head)?.push(revision)) families.set(head, [revision]);
  }
  return [...families.values()].flatMap((revisions) => {
    const informed = masker.within(revisions.map(({ interaction }) => interaction));
    return revisions.map((revision) => ({ ...revision, informed }));
  });
}

/** Masks the revisions, their results and the notes on them, and returns the revisions that changed. */
async function maskRevisions(
  { db, project }: Scope,
  revisions: StoredRevision[],
): Promise<Map<number, Interaction>> {
  const changed = new Map<number, Interaction>();
  if (!revisions.length) return changed;
  for (const { id, interaction, informed } of revisions) {
    const masked = maskInteraction(informed, interaction);
    if (masked !== interaction) changed.set(id, renewSignatures(masked, handleKey()));
  }
  await allowRewriting(db);
  await updateDocuments(
    db,
    [...changed].map(([id, masked]) => [id, toNewRevision(masked)]),
  );

  const ofRevision = maskersBy('id', revisions);
  await rewriteTexts(db, ['results', 'detail', 'revision_id'], [...changed.keys()], (detail, id) =>
    maskDetail(ofRevision(id), detail),
  );
  const ids = revisions.map(({ id }) => id);
  // Like a note, a judge's explanation may hold what its revision does not.
  for (const holding of ['"explanation":', '"model":']) {
    await rewriteTexts(db, ['results', 'detail', 'revision_id', holding], ids, (detail, id) =>
      maskJudgeDetails(ofRevision(id), detail),
    );
  }
  // A reply may repeat a revision or a note on it, and cannot be masked like them.
  const outdated = new Set(changed.keys());
  for (const place of NOTES) {
    await rewriteTexts(db, place, ids, (note, id) => {
      const masked = ofRevision(id).text(note);
      if (masked !== note) outdated.add(id);
      return masked;
    });
  }
  await deleteReplies(db, project.id, [...outdated]);
  const ofInteraction = maskersBy('interaction_id', revisions);
  await rewriteTexts(
    db,
    ['follow_ups', 'note', 'interaction_id'],
    revisions.map((one) => one.interaction_id),
    (note, id) => ofInteraction(id).text(note),
  );
  return changed;
}

function maskersBy<Key extends 'id' | 'interaction_id' | 'external_id'>(
  key: Key,
  revisions: StoredRevision[],
) {
  const maskers = new Map(revisions.map((revision) => [revision[key], revision.informed]));
  return (value: StoredRevision[Key]) => maskers.get(value) as Masker;
}

function maskDetail(masker: Masker, detail: string): string {
  const { findings, claims, ...judgement } = JSON.parse(detail) as Pick<Result, 'findings' | 'claims'>;
  // A value that was cut short cannot be recognised.
  const maskMessage = (text: string) => masker.text(text).replace(/[^\s"“]{1,200}…/g, '…');
  return JSON.stringify({
    findings: findings.map((one) => ({
      ...one,
      message: maskMessage(one.message),
      quote: masker.text(one.quote),
    })),
    claims: claims.map((one) => ({ ...one, quote: masker.text(one.quote) })),
    ...judgement,
  });
}

function maskJudgeDetails(masker: Masker, detail: string): string {
  const masked = JSON.parse(detail) as Result;
  masked.explanation &&= masker.text(masked.explanation);
  masked.model &&= masker.text(masked.model);
  return JSON.stringify(masked);
}

export function maskSpan(masker: Masker, document: string): string {
  const stored = readStoredSpan(document);
  const masked = maskSpanOrLogs(masker, stored);
  return masked === stored ? document : writeStoredSpan(masked);
}

/** Masks all that is stored of these interactions, and returns how many changed. Hold the lock on interactions. */
export async function maskConversations(
  scope: Scope,
  masker: ProjectMasker,
  heads: number[],
): Promise<number> {
  const { db, project } = scope;
  const revisions = await readFamilies(scope, masker, heads);
  const changed = await maskRevisions(scope, revisions);
  await noteMaskedIds(
    scope,
    masker,
    revisions.map(({ id, interaction }) => stringifyJson(changed.get(id) ?? interaction)),
  );

  const ofInteraction = maskersBy('interaction_id', revisions);
  const joins = await selectJoinedReceipts(
    db,
    revisions.map(({ interaction_id }) => interaction_id),
  );
  const ofReceipt = new Map(joins.map((join) => [join.receipt_id, ofInteraction(join.interaction_id)]));
  await rewriteTexts(db, ['receipts', 'document', 'id'], [...ofReceipt.keys()], (document, id) =>
    maskReceipt(ofReceipt.get(id) ?? masker, document),
  );

  const ofConversation = maskersBy('external_id', revisions);
  for (const trace of await selectTraceIds(
    db,
    project.id,
    revisions.map(({ external_id }) => external_id),
  )) {
    const informed = ofConversation(trace.conversation);
    await rewriteSpans(db, project.id, [trace.trace_id], (document) => maskSpan(informed, document));
  }
  return new Set(revisions.flatMap(({ id, informed }) => (changed.has(id) ? [informed] : []))).size;
}

/**
 * Masks in every revision what any of them shows to be private. Those that were
 * stored under other settings are not rewritten unasked.
 */
export async function maskAcrossRevisions(scope: Scope, masker: Masker, heads: number[]): Promise<void> {
  if (!masker.on || !heads.length) return;
  const revisions = await readFamilies(scope, masker, heads);
  await maskRevisions(
    scope,
    revisions.filter(
      ({ informed, interaction }) => informed.knows && masker.interaction(interaction) === interaction,
    ),
  );
}

/** The same, for the interactions in which one of these new revisions has other tokens than the one before it. */
export async function maskAfterUpdates(scope: Scope, masker: Masker, revisionIds: number[]): Promise<void> {
  const tokensOf = (document: string) => [...new Set(tokensIn(document))].sort().join();
  const pairs = masker.on && revisionIds.length ? await selectWithPrevious(scope.db, revisionIds) : [];
  const differing = pairs.filter(({ document, previous }) => tokensOf(document) !== tokensOf(previous));
  await maskAcrossRevisions(
    scope,
    masker,
    differing.map(({ head }) => head),
  );
}
