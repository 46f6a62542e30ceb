// Masks what was stored before the settings applied, when the owner asks for it.
import { InputError } from '../../core/errors.js';
import { masksAnything } from '../../core/privacy.js';
import { withoutQuotes } from '../../importers/masking/messages.js';
import { audit } from '../../platform/audit.js';
import { lockProject } from '../../platform/database/projects.js';
import { atomically, chunks, type Scope } from '../../platform/database/scope.js';
import { waitForReviewers } from '../../platform/review-priority.js';
import { compactIfQuick } from './compact.js';
import { maskConversations, maskSpan } from './mask-conversations.js';
import { maskerOf, maskReceipt, type Masker } from './masking.js';
import { rewriteSpans, selectNextHeads, selectTraceIds } from './queries/conversations.js';
import { allowRewriting, rewriteImports, rewriteTexts } from './queries/rewriting.js';
import { selectPrivacy, selectShareMasked, updatePrivacy } from './queries/settings.js';
import { selectWaiting } from './queries/waiting-receipts.js';
import { watchReceipts } from './waiting-receipts.js';

const TRACES_AT_ONCE = 100;
/** Other scheduled jobs wait meanwhile. */
const JOB_MS = 25_000;

/** Whether something was stored under settings that masked less, and how far masking it has come. */
export async function maskingProgress({ db, project }: Scope) {
  const { settings, unmasked, masking_after } = await selectPrivacy(db, project.id);
  const share = masking_after === null ? undefined : await selectShareMasked(db, project.id, masking_after);
  return { unmasked: unmasked && masksAnything(settings), share };
}

/** Marks the work as asked for. If it is under way, it goes on from where it is. */
export function requestMasking(scope: Scope): Promise<void> {
  return atomically(scope, async (inner) => {
    await lockProject(inner.db, inner.project.id, 'interactions');
    const { settings, masking_after } = await selectPrivacy(inner.db, inner.project.id);
    if (!masksAnything(settings))
      throw new InputError('This project masks nothing. Choose what to mask first.');
    if (masking_after !== null) return;
    await updatePrivacy(inner.db, inner.project.id, { masking_after: 0 });
    await audit(inner, 'masked', 'what is stored');
  });
}

/** Does the work that was asked for, until it is done or the time is up, and returns how many interactions changed. */
export async function continueMasking(scope: Scope, forMs = JOB_MS): Promise<number> {
  if ((await selectPrivacy(scope.db, scope.project.id)).masking_after === null) return 0;
  let total = 0;
  for (const deadline = performance.now() + forMs; performance.now() < deadline;) {
    const changed = await atomically(scope, maskNextBatch);
    if (changed === undefined) {
      await compactIfQuick(scope.db);
      break;
    }
    total += changed;
    await waitForReviewers();
  }
  return total;
}

/** Returns undefined at the end. */
async function maskNextBatch(scope: Scope): Promise<number | undefined> {
  const { db, project } = scope;
  await lockProject(db, project.id, 'interactions');
  const { masking_after } = await selectPrivacy(db, project.id);
  if (masking_after === null) return undefined;
  const masker = await maskerOf(scope);
  const heads = await selectNextHeads(db, project.id, masking_after);
  await updatePrivacy(db, project.id, { masking_after: heads.at(-1) ?? null, unmasked: heads.length > 0 });
  if (heads.length) return maskConversations(scope, masker, heads);
  await maskTheRest(scope, masker);
  return undefined;
}

/** What belongs to no conversation. */
async function maskTheRest(scope: Scope, masker: Masker): Promise<void> {
  const { db, project } = scope;
  await allowRewriting(db);
  const waiting = (await selectWaiting(db, project.id)).map(({ id }) => id);
  await rewriteTexts(db, ['receipts', 'document', 'id'], waiting, (document) =>
    maskReceipt(masker, document),
  );
  await watchReceipts(scope, masker);
  for (const traces of chunks(await selectTraceIds(db, project.id), TRACES_AT_ONCE)) {
    const ids = traces.map(({ trace_id }) => trace_id);
    await rewriteSpans(db, project.id, ids, (document) => maskSpan(masker, document));
  }
  await rewriteImports(db, project.id, {
    name: (name) => masker.text(name),
    message: (message) => masker.text(withoutQuotes(message)),
  });
}
