export {
  familyIds,
  labelsWithAliases,
  selectFamilies,
  updateAliases,
  type Family,
} from './queries/aliases.js';
export { draftRevision, indexedName, insertRevisions, type Draft } from './queries/new-revisions.js';
export {
  countGoingOn,
  currentRevisions,
  queueableRevisions,
  selectHistories,
  selectInteractions,
  selectSummaries,
  type Revision,
} from './queries/revisions.js';
export { selectTotals } from './queries/totals.js';
export { bindRevisions, type BoundRevision } from './resolve-revision.js';
export { exportInteractions, findRevision, isLarge, totalInteractions } from './revisions.js';
