// A waiting receipt has no conversation to show which of its values are private, so the whole project shows it.
import { parseJson } from '../../core/json.js';
import type { ReceiptEvent } from '../../core/receipt.js';
import { tokensIn } from '../../importers/masking/replace.js';
import type { Scope } from '../../platform/database/scope.js';
import { maskReceipt, type Masker } from './masking.js';
import { rewriteTexts } from './queries/rewriting.js';
import {
  insertMaskedIds,
  selectKnownTokens,
  selectReceiptsWith,
  selectWaiting,
  updateIdTokens,
} from './queries/waiting-receipts.js';

const MAX_WORDS = 20;

/** Takes note of the ids that are masked in these documents, and masks them in the receipts that wait. */
export async function noteMaskedIds(scope: Scope, masker: Masker, documents: string[]): Promise<void> {
  if (!masker.hasFields) return;
  const tokens = new Set(documents.flatMap(tokensIn).filter((token) => token.startsWith('id_')));
  const fresh = await insertMaskedIds(scope.db, scope.project.id, [...tokens]);
  await maskKnownIds(scope, masker, await selectReceiptsWith(scope.db, scope.project.id, fresh));
}

/** Masks the known ids in the waiting receipts with these hashes, or in all, and watches for their other values. */
export async function watchReceipts(scope: Scope, masker: Masker, hashes?: string[]): Promise<void> {
  if (!masker.hasFields) return;
  const receipts = (await selectWaiting(scope.db, scope.project.id, hashes)).map(({ id, document }) => {
    const { entity, tenant = '' } = parseJson(document) as unknown as ReceiptEvent;
    const values = new Set([entity, tenant, ...`${entity} ${tenant}`.split(/[\s,;:/()]+/, MAX_WORDS)]);
    return {
      id,
      id_tokens: [...values]
        .filter((value) => value && !tokensIn(value).length)
        .map((value) => masker.idToken(value)),
    };
  });
  await updateIdTokens(scope.db, receipts);
  await maskKnownIds(
    scope,
    masker,
    receipts.map(({ id }) => id),
  );
}

async function maskKnownIds({ db }: Scope, masker: Masker, receiptIds: number[]): Promise<void> {
  const known = await selectKnownTokens(db, receiptIds);
  await rewriteTexts(db, ['receipts', 'document', 'id'], [...known.keys()], (document, id) =>
    maskReceipt(masker.within(known.get(id) ?? []), document),
  );
}
