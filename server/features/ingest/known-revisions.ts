// Whether a record is one that is stored already, though perhaps under other masking settings.
import type { Hashes, NewRevision } from '../revisions/index.js';

export type KnownRevision = Omit<Hashes, 'portable_hash'>;
export type KnownContent = Omit<KnownRevision, 'evidence_hash'>;

/**
 * The hashes by which a record is this revision again. A project that masks nothing takes no other form for it,
 * so that importing a record again brings back what was masked.
 */
export function contentHashes(known: KnownContent | undefined, masks: boolean): string[] {
  return known ? [known.content_hash, ...(masks ? known.other_hashes : [])] : [];
}

export function isAmong(known: string[], ...hashes: (string | undefined)[]): boolean {
  return hashes.some((hash) => hash !== undefined && known.includes(hash));
}

/** For each revision, oldest first, whether it is the record with these hashes, or what receipts made of it. */
export function matchRevisions(
  history: KnownContent[],
  masks: boolean,
  ...hashes: (string | undefined)[]
): boolean[] {
  return history.map((known) => {
    const isSame = isAmong([known.sent_hash, ...contentHashes(known, masks)], ...hashes);
    if (isSame) hashes.push(known.sent_hash, known.content_hash);
    return isSame;
  });
}

/** Evidence that is only masked differently keeps its hash, so that its labels still count. */
export function keepEvidenceHash(
  columns: NewRevision['columns'],
  unmasked: string | undefined,
  history: KnownRevision[],
): void {
  const earlier = history.find(({ evidence_hash, other_hashes }) =>
    isAmong([evidence_hash, ...other_hashes], columns.evidence_hash, unmasked),
  );
  if (!earlier || earlier.evidence_hash === columns.evidence_hash) return;
  columns.other_hashes = [...columns.other_hashes, columns.evidence_hash];
  columns.evidence_hash = earlier.evidence_hash;
}
