export {
  familyIds,
  labelsWithAliases,
  ownFamily,
  selectFamilies,
  updateAliases,
  type Family,
  type Hashes,
} from './queries/aliases.js';
export { splitBySize } from './queries/large-records.js';
export { isArriving, isQuiet, isSettled } from './queries/arriving.js';
export { indexedName, insertRevisions, toNewRevision, type NewRevision } from './queries/new-revisions.js';
export { hasOutlived } from './queries/outlived.js';
export { UNJOINED, waitingReceipts } from './queries/receipt-joins.js';
export { selectReleases, type KnownRelease } from './queries/releases.js';
export {
  countActiveConversations,
  currentRevisions,
  erasedAt,
  queueableRevisions,
  selectDocuments,
  selectInteractions,
  selectRevisionHistories,
  selectSummaries,
  type Chosen,
  type Revision,
} from './queries/revisions.js';
export { newestWithEvidence, sameEvidence, updateTwins } from './queries/same-evidence.js';
export { selectTotals } from './queries/totals.js';
export { requireTwoReleases } from './releases.js';
export { resolveRevisions, type ResolvedRevision } from './resolve-revision.js';
export { exportInteractions, findRevision, isLarge, totalInteractions } from './revisions.js';
